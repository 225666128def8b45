from django.urls import path

from dashboard.alerts.api import alerts, deliveries, receivers, rules, silences

urlpatterns = [
    path("alerting/", alerts.StatusView.as_view()),
    path("alerts/", alerts.AlertList.as_view()),
    path("alerts/<int:id>/", alerts.AlertDetail.as_view()),
    path("alerts/<int:id>/acknowledgement/", alerts.AlertAcknowledgement.as_view()),
    path("alert-rules/", rules.RuleList.as_view()),
    path("alert-rules/preview/", rules.RulePreviewView.as_view()),
    path("alert-rules/<int:id>/", rules.RuleDetail.as_view()),
    path("receivers/", receivers.ReceiverList.as_view()),
    path("receivers/<int:id>/", receivers.ReceiverDetail.as_view()),
    path("receivers/<int:id>/test/", receivers.ReceiverTest.as_view()),
    path("deliveries/", deliveries.DeliveryList.as_view()),
    path("silences/", silences.SilenceList.as_view()),
    path("silences/<int:id>/", silences.SilenceDetail.as_view()),
]
