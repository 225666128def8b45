import pytest

from tests.support.alerting import Alerting
from tests.support.receivers import Webhook


@pytest.fixture
def hook():
    with Webhook() as webhook:
        yield webhook


@pytest.fixture
def alerting(story, admin, hook, settings):
    settings.PUBLIC_URL = "https://atlas.example.org"
    return Alerting(story, admin, hook)
