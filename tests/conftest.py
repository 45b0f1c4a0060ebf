"""The fixed cast: a course with its instructor and a learner, an outsider, and staff."""

import os
import shutil

import pytest
from hypothesis import settings

from comprehension.models import Sentence, Text
from essays.models import Assignment, Scale
from lms.models import Course
from tests.helpers import api_for, new_user

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "django_db_setup" in item.fixturenames or item.get_closest_marker("django_db"):
            item.add_marker("database")


@pytest.fixture
def course(db):
    return Course.objects.create(slug="german", title="German 1", language="de")


@pytest.fixture
def other_course(db):
    return Course.objects.create(slug="french", title="French 1", language="fr")


@pytest.fixture
def instructor(course):
    user = new_user("instructor")
    course.instructors.add(user)
    return user


@pytest.fixture
def outsider(other_course):
    user = new_user("outsider")
    other_course.instructors.add(user)
    return user


@pytest.fixture
def staff(db):
    return new_user("staff", is_staff=True, is_superuser=True)


@pytest.fixture
def learner(course):
    return course.learners.create(external_id="l1", name="Learner One", user=new_user("learner"))


@pytest.fixture
def api(course):
    return api_for(course)


@pytest.fixture
def sentence(course):
    sentence = Sentence(
        text=Text.objects.create(course=course, title="Breakfast"),
        foreign="Anna trinkt kalte Milch gern .",
        english="Anna drinks cold milk gladly .",
        links="0-0 1-1 2-2 3-3 4-4 5-5",
    )
    sentence.clean()
    sentence.save()
    return sentence


@pytest.fixture
def assignment(course):
    scale = Scale.objects.create(slug="twenty", title="Out of 20", minimum=0, maximum=20)
    scale.courses.add(course)
    return Assignment.objects.create(course=course, slug="journey", title="A journey", scale=scale)


@pytest.fixture
def table(tmp_path):
    """Writes text to a file, and gives its path."""

    def write(text, name="table.csv"):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8", newline="")
        return path

    return write


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # Other tests may be keeping the cores busy.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which makes Django refuse to query.
        patch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        # The shell is the same engine without the windows, which cost more than the pages do.
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture
def new_page(browser):
    """Opens a page that shares no cookies with another. No script in it may fail."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].on("weberror", lambda failure: errors.append(failure.error))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
