"""Real processes on loopback: the site, Chromium, PostgreSQL and Redis."""

import pytest

from tests.servers.services import running_postgres, running_redis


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
