"""A teacher's way from an LMS's frame to a link, and from one term to the next."""

import jwt
import pytest
from playwright.sync_api import expect

from lms.lti.models.platforms import Platform
from lms.models import Course
from tests.browser.course_page import CoursePages, block_third_party_cookies, html
from tests.browser.inspection import inspect
from tests.lms.lti.conftest import lms, new_lms, platform  # noqa: F401
from tests.lms.lti.connecting import link_course
from tests.lms.lti.linking.teacher import DATA, ITEMS

pytestmark = pytest.mark.servers


@pytest.fixture
def pages(lms, platform, live_server, transactional_db):  # noqa: F811
    lms.routes["/deep-links"] = lambda request: html("<h1>The LMS has it</h1>")
    return CoursePages(lms, live_server.url)


def test_a_first_essay_is_set_and_linked_in_a_frame_without_cookies(pages, new_page):
    page = new_page()
    block_third_party_cookies(page)
    frame = pages.open(page, "teacher-1", "Instructor", deep_linking={"data": "tab one"})
    frame.get_by_label("Language").select_option("de")
    frame.get_by_role("button", name="Continue").click()
    frame.get_by_role("link", name="Set an essay").click()
    frame.locator("[name=title]").fill("A journey")
    frame.locator("main form button.button").last.click()
    expect(frame.get_by_text("“A journey” is set.")).to_be_visible()
    frame.get_by_role("link", name="go back and add it to your LMS").click()
    frame.get_by_label("A journey").check()
    frame.get_by_role("button", name="Add").click()
    expect(frame.get_by_text("The LMS has it")).to_be_visible()

    [posted] = pages.lms.seen("/deep-links")
    claims = jwt.decode(posted.form["JWT"], options={"verify_signature": False})
    assert claims[DATA] == "tab one"
    frame = pages.open(new_page(), custom=claims[ITEMS][0]["custom"])
    expect(frame.get_by_role("heading", name="A journey")).to_be_visible()


def test_the_pages_that_a_launch_lands_on(pages, new_page, course, sentence, assignment):
    link_course(pages.lms, Platform.objects.get(), course)
    page = new_page()

    def land(heading, name, *args, **options):
        page.goto(pages.url(*args, framed=False, **options))
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        inspect(page, name)

    teacher = ("teacher-1", "Instructor")
    land("Welcome", "lti-set-up", *teacher, context="new")
    land("Add to your course", "lti-picker", *teacher, deep_linking={"accept_multiple": True})
    land("What should", "lti-link", *teacher, custom={"activity": "typed"})
    land("German 1", "lti-closed", custom={"activity": "typed"})


def test_a_teacher_starts_a_new_term(visit, instructor, learner, sentence, assignment):
    page = visit(instructor, "/courses/german/settings/")
    page.get_by_role("link", name="Start a new term").click()
    inspect(page, "new-term")
    page.get_by_label("Name of the term").fill("Autumn")
    page.get_by_role("button", name="Archive this term").dblclick()
    expect(page.get_by_text("The new term has begun").first).to_be_visible()
    assert Course.objects.count() == 2
    page.goto("/")
    inspect(page, "earlier-terms")
    page.get_by_role("link", name="German 1 (Autumn)").click()
    expect(page.get_by_text("This term ended on")).to_be_visible()
