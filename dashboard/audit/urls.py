from django.urls import path

from dashboard.audit.views import AuditList

urlpatterns = [path("audit/", AuditList.as_view())]
