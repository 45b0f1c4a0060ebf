import pytest

from tests.lms.lti.connecting import connect, link_course
from tests.lms.lti.strict_lms import StrictLms


@pytest.fixture
def new_lms():
    """Starts a simulated LMS, on a port of its own."""
    started = []

    def start(*args, **options):
        started.append(StrictLms(*args, **options))
        return started[-1]

    yield start
    for lms in started:
        lms.close()


@pytest.fixture
def lms(new_lms):
    return new_lms()


@pytest.fixture
def platform(db, lms):
    return connect(lms)


@pytest.fixture
def deployment(platform):
    return platform.deployments.get()


@pytest.fixture
def context(lms, platform, course):
    """The cast's course, as the LMS's "context-1"."""
    return link_course(lms, platform, course)
