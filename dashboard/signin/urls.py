from django.urls import path

from dashboard.signin import views

urlpatterns = [path("oidc/start", views.start), path("oidc/callback", views.callback)]
