from django.urls import path

from dashboard.api.views import assignments, cpu_hours, events, findings, nodes, pools, reference, session, usage

urlpatterns = [
    path("nodes/", nodes.NodeList.as_view()),
    path("nodes/<str:name>/", nodes.NodeDetail.as_view()),
    path("nodes/<str:name>/svg/", nodes.NodePicture.as_view()),
    path("nodes/<str:name>/usage/", usage.CpuUsage.as_view()),
    path("nodes/<str:name>/container-usage/", usage.ContainerUsage.as_view()),
    path("assignments/", assignments.AssignmentList.as_view()),
    path("pools/", pools.PoolList.as_view()),
    path("findings/", findings.FindingList.as_view()),
    path("events/", events.EventList.as_view()),
    path("cpu-hours/", cpu_hours.CpuHoursList.as_view()),
    path("session/", session.SessionView.as_view()),
    path("schema/", reference.SchemaView.as_view()),
    path("docs/", reference.DocsView.as_view()),
]
