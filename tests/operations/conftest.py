import pytest

from tests.operations.stores import Store


@pytest.fixture
def new_store(request, tmp_path_factory):
    """Makes a store of either kind that has no tables yet."""

    def make(kind):
        url = request.getfixturevalue("postgresql").new_database() if kind == "postgresql" else None
        return Store(tmp_path_factory.mktemp(kind), url)

    return make


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, new_store):
    return new_store(request.param)
