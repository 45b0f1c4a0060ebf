"""Real processes on loopback: the site, Chromium, PostgreSQL and Redis."""

import pytest

from tests.servers.services import running_postgres, running_redis

LONGEST = ("test_postgres.py", "test_drills.py", "test_demo.py", "test_api_contract.py")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The longest files go first, so that both cores end together."""
    places = {name: place for place, name in enumerate(LONGEST)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))


@pytest.fixture(scope="session", autouse=True)
def _workers_get_their_share():
    """They would give way to every other test that is running, and take ten times as long."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LINGAUGE_WORKER_NICENESS", "0")
        yield


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def postgres():
    # Autovacuum cannot see a test's uncommitted rows. It would tell the planner that full
    # tables are empty, and a join of four could then take many minutes.
    with running_postgres("fsync=off", "autovacuum=off", "statement_timeout=120s") as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """A database of the test's own."""
    return postgres.new_database()


@pytest.fixture
def redis_url():
    with running_redis("--save", "") as server:
        yield server.url
