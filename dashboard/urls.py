from django.urls import include, path, re_path

from dashboard import probes
from dashboard.api.views.metrics import MetricsView
from dashboard.web import views

urlpatterns = [
    path("healthz", probes.health),
    path("readyz", probes.readiness),
    path("metrics", MetricsView.as_view()),
    path("api/v1/", include("dashboard.api.urls")),
    path("", include("dashboard.signin.urls")),
    re_path(r"^docs/findings/(?P<code>[a-z-]+)(?:\.md)?$", views.finding_docs),
    re_path(views.page_pattern(), views.shell),
]

handler400 = "rest_framework.exceptions.bad_request"
handler404 = views.not_found
handler500 = "rest_framework.exceptions.server_error"
