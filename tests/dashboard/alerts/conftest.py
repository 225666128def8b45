import pytest

from tests.dashboard.conftest import Api
from tests.support.alerting import Alerting
from tests.support.receivers import Webhook


@pytest.fixture
def hook():
    with Webhook() as webhook:
        yield webhook


@pytest.fixture
def alerting(story, client, hook, settings):
    settings.PUBLIC_URL = "https://atlas.example.org"
    return Alerting(story, Api(client, "admin"), hook)
