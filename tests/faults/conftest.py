import dj_database_url
import pytest
from django.conf import settings
from django.core.management import call_command

from tests.dashboard.conftest import use_database


@pytest.fixture(scope="module")
def committing_store(postgresql, django_db_blocker):
    """This process on PostgreSQL, outside any transaction, so that its threads see each other's rows and locks."""
    embedded = dict(settings.DATABASES["default"])
    with django_db_blocker.unblock():
        use_database(dj_database_url.parse(postgresql.new_database()))
        call_command("migrate", verbosity=0)
        yield
        use_database(embedded)
