import pytest

from tests.browser.inspection import inspect

pytestmark = pytest.mark.servers


def test_the_pages_around_a_course(visit, instructor, learner, sentence, assignment):
    inspect(visit(None, "/"), "sign-in")
    page = visit(instructor, "/")
    inspect(page, "home-teacher")
    page.get_by_role("link", name="Open the dashboard").click()
    inspect(page, "overview")
    page.goto("/courses/nowhere/")
    inspect(page, "not-found")
