from django.urls import path

from dashboard.api.views import nodes, session

urlpatterns = [
    path("session/", session.SessionView.as_view()),
    path("nodes/", nodes.NodeList.as_view()),
    path("nodes/<str:name>/", nodes.NodeDetail.as_view()),
]
