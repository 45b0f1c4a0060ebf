"""Launches in a frame on another site, with third-party cookies blocked."""

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from comprehension.models import Submission
from essays.models import Essay
from essays.models.writing import Draft
from lms.lti.models.launches import FailedLaunch, Person
from lms.lti.models.platforms import Platform
from tests.browser.course_page import CoursePages, block_third_party_cookies
from tests.browser.inspection import inspect
from tests.essays.writing.pages import change
from tests.lms.lti.connecting import connect, link_course
from tests.lms.lti.strict_lms import StrictLms

pytestmark = pytest.mark.servers

KEPT_COOKIES = """() => {
  document.cookie = "plain=1; Secure; SameSite=None";
  document.cookie = "partitioned=1; Secure; SameSite=None; Partitioned";
  return ["plain", "partitioned"].filter((name) => document.cookie.includes(`${name}=1`));
}"""


@pytest.fixture
def pages(browser, live_server, transactional_db, course, assignment, monkeypatch):
    monkeypatch.setattr("lms.celery.send", lambda job_id, queue: None)
    change(assignment, is_written_here=True, prompt="Write about a journey.")
    lms = StrictLms("canvas")
    link_course(lms, connect(lms), course)
    yield CoursePages(lms, live_server.url)
    lms.close()


@pytest.fixture
def page(new_page):
    page = new_page()
    block_third_party_cookies(page)
    return page


def kept_cookies(page):
    return page.frame("tool").evaluate(KEPT_COOKIES)


def expect_in(place, name):
    expect(place.locator(".masthead .who")).to_have_text(name)


def start_essay(frame):
    frame.locator('a[href$="/write/journey/"]').first.click()
    return frame.get_by_role("textbox", name="Your essay")


def test_a_learner_plays_and_writes_in_the_frame_by_partitioned_cookie(pages, page, sentence):
    frame = pages.open(page, name="Ada Example")
    expect_in(frame, "Ada Example")
    assert kept_cookies(page) == ["partitioned"]

    frame.get_by_role("link", name="Play").click()
    for word, guess in {"trinkt": "drinks", "kalte": "old", "Milch": "milk"}.items():
        frame.get_by_label(word, exact=True).fill(guess)
    frame.get_by_label("Milch", exact=True).press("Enter")
    expect(frame.get_by_role("heading", name="Round 2")).to_be_visible()
    assert Submission.objects.count() == 1

    frame.get_by_role("link", name="Lingauge").click()
    start_essay(frame).fill("We took the night train to the sea.")
    expect(frame.locator("#save-state")).to_contain_text("Draft saved")
    fits = "() => innerHeight >= document.documentElement.scrollHeight && innerHeight >= 600"
    page.frame("tool").wait_for_function(fits)
    page.on("dialog", lambda dialog: dialog.accept())
    frame.get_by_role("button", name="Hand in", exact=True).click()
    expect(frame.get_by_role("status").first).to_contain_text("handed in")
    assert Essay.objects.get().text == "We took the night train to the sea."

    Session.objects.all().delete()
    frame.get_by_role("link", name="Lingauge").click()
    expect(frame.get_by_role("heading", name="Reopen this from your course")).to_be_visible()


@pytest.mark.parametrize("storage", ["frame", "parent", "silent"])
def test_the_platforms_storage_is_used_if_it_answers(pages, page, storage):
    expect_in(pages.open(page, name="Ada", storage=storage), "Ada")
    assert kept_cookies(page) == ["partitioned"]
    asked = None if storage == "silent" else ["lti.put_data", "lti.get_data", "lti.put_data"]
    assert page.evaluate("[window.asked, localStorage.length]") == [asked, 0]


@pytest.mark.parametrize("storage", [None, "frame"])
def test_a_frame_that_keeps_no_cookie_offers_a_new_tab(pages, page, storage):
    # The headless shell has no setting that refuses partitioned cookies too.
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setDocumentCookieDisabled", {"disabled": True})
    frame = pages.open(page, name="Ada", storage=storage)
    button = frame.get_by_role("button", name="Open in a new tab")
    expect(button).to_be_visible()
    assert (kept_cookies(page), Person.objects.count()) == ([], 0)
    if not storage:
        inspect(page, "frame-new-tab")
    with page.context.expect_page() as opened:
        button.click()
    expect_in(opened.value, "Ada")
    assert opened.value.url == f"{pages.site_url}/"
    expect(frame.get_by_role("heading", name="open in another tab")).to_be_visible()


def test_two_tabs_in_two_courses_both_work(pages, page, other_course):
    link_course(pages.lms, Platform.objects.get(), other_course, "context-2")
    other_course.learners.create(external_id="l1", name="Ben Sample")
    writing = pages.open(page, "ada")
    editor = start_essay(writing)

    second = page.context.new_page()
    block_third_party_cookies(second)
    teaching = pages.open(second, "ada", "Instructor", context="context-2", name="Ada")
    expect_in(teaching, "Ada")
    editor.fill("Written after the second launch.")
    expect(writing.locator("#save-state")).to_contain_text("Draft saved")
    assert Draft.objects.get().text == "Written after the second launch."
    teaching.get_by_role("link", name="Learners", exact=True).click()
    expect(teaching.get_by_role("link", name="Ben Sample").first).to_be_visible()


def test_a_same_site_frame_works_beside_a_staff_session(pages, visit, staff):
    admin = visit(staff, "/admin/")
    Platform.objects.update(framing_hosts=pages.lms.url.replace("127.0.0.1", "localhost"))
    page = admin.context.new_page()
    page.goto(pages.url(name="Ada").replace("127.0.0.1", "localhost"))
    frame = page.frame_locator("#tool")
    start_essay(frame).fill("Written beside the admin.")
    expect(frame.locator("#save-state")).to_contain_text("Draft saved")
    admin.reload()
    assert admin.url.endswith("/admin/")


def test_an_lms_may_launch_in_a_window_of_its_own(pages, page):
    page.goto(pages.url(name="Ada", framed=False), wait_until="commit")
    expect_in(page, "Ada")
    page.goto(pages.url("parent", "Mentor", framed=False), wait_until="commit")
    expect(page.get_by_text("Reference:")).to_be_visible()
    inspect(page, "launch-refused")


def test_a_teacher_downloads_marks_in_the_frame(pages, page, assignment, learner):
    assignment.essays.create(learner=learner, text="A journey.")
    frame = pages.open(page, "ada", "Instructor", name="Ada")
    expect_in(frame, "Ada")
    files = reverse("assignment-files", args=["german", "journey"])
    page.frame("tool").goto(pages.site_url + files)
    with page.expect_download() as download:
        frame.get_by_role("link", name="CSV", exact=True).click()
    assert download.value.suggested_filename.endswith(".csv")
    assert download.value.failure() is None


def test_a_site_that_is_not_registered_cannot_frame_a_launch(pages, page):
    with page.expect_event("requestfailed") as blocked:
        page.goto(pages.url().replace("127.0.0.1", "localhost"))
    assert "BLOCKED_BY_RESPONSE" in blocked.value.failure
    assert "framing hosts" in FailedLaunch.objects.get().cause
