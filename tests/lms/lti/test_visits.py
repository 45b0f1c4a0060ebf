"""The session that a launch begins, in a frame and in a tab."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.urls import URLResolver, get_resolver

from lms.lti.launching import visits
from lms.lti.models.launches import FailedLaunch
from lms.lti.models.platforms import Platform
from lms.people.invitations import invite_class
from tests.helpers import signed_in
from tests.lms.lti.browsing import frame, launch, launched, log_in, login_fields, signed

pytestmark = pytest.mark.usefixtures("context")

SETTINGS, GROUPS = "/courses/german/settings/", "/courses/german/people/groups/"
POLICY = "Content-Security-Policy"


@pytest.fixture
def teacher(lms):
    """In a frame, with CSRF checked."""
    client = frame()
    client.handler.enforce_csrf_checks = True
    launch(client, lms, "ada", "Instructor", name="Ada Example")
    return client


def open_form(client):
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)"', client.get(GROUPS).text)[1]
    return {"csrfmiddlewaretoken": token, "name": "9a"}


def who(client, **headers):
    return client.get("/", headers=headers).wsgi_request.user


def test_a_frames_session_csrf_and_message_cookies_are_partitioned(lms):
    client = frame()
    form = {"title": "German 1", "language": "de"}
    sent = {**launch(client, lms, "ada", "Instructor").cookies}
    sent |= client.post(SETTINGS, form).cookies
    for name in ("sessionid", "csrftoken", "messages"):
        attributes = set(sent[f"__Host-frame-{name}"].output().split("; "))
        assert {"Partitioned", "Secure", "SameSite=None", "Path=/"} <= attributes
    assert all(name.startswith("__Host-frame-") for name in sent)
    assert sent["__Host-frame-sessionid"]["httponly"]
    assert not sent["__Host-frame-sessionid"]["max-age"]
    assert "The settings are saved" in client.get(SETTINGS).text
    assert "The settings are saved" not in client.get(SETTINGS).text


def test_a_tabs_cookies_stay_as_strict_as_ever(client, lms):
    sent = launch(client, lms).cookies
    assert (sent["sessionid"]["samesite"], sent["csrftoken"]["samesite"]) == ("Lax", "Lax")


def test_a_same_site_frame_and_tab_each_keep_their_own_session(lms, staff):
    tab = signed_in(staff)
    framed = frame(tab.cookies)
    assert who(framed).is_anonymous
    launch(framed, lms, name="Ada")
    assert (who(tab), who(framed).first_name) == (staff, "Ada")
    assert who(tab, sec_fetch_dest="empty") == staff
    assert who(tab, sec_fetch_dest="empty", x_lingauge_frame="1").first_name == "Ada"


def test_a_second_course_leaves_the_first_tabs_form_working(teacher, lms, course, monkeypatch):
    form = open_form(teacher)
    monkeypatch.setattr(visits, "_HOUR", 1)  # Long after.
    assert launch(teacher, lms, "ada", context="context-2").status_code == 302
    assert teacher.post(GROUPS, form).status_code == 302
    assert course.groups.get().name == "9a"


def test_two_frames_that_sign_in_together_both_keep_working(teacher, lms, monkeypatch):
    monkeypatch.setattr(visits, "_HOUR", 10**10)  # The hour does not turn during the test.
    teacher.cookies.clear()
    launch(teacher, lms, "ada", "Instructor")
    form, twin = open_form(teacher), frame()
    launch(twin, lms, "ada", "Instructor")
    teacher.cookies.update(twin.cookies)
    assert teacher.post(GROUPS, form).status_code == 302


def test_someone_elses_launch_replaces_the_session(teacher, lms):
    form, before = open_form(teacher), frame()
    before.cookies.load({name: cookie.value for name, cookie in teacher.cookies.items()})
    launch(teacher, lms, "ben", "Instructor", name="Ben")
    assert (who(teacher).first_name, who(before).is_anonymous) == ("Ben", True)
    assert teacher.post(GROUPS, form).status_code == 403


def test_only_lti_endpoints_and_the_api_are_exempt_from_csrf(teacher):
    def exempt(patterns, above=""):
        for each in patterns:
            if isinstance(each, URLResolver):
                yield from exempt(each.url_patterns, above + str(each.pattern))
            elif getattr(each.callback, "csrf_exempt", False):
                yield above + str(each.pattern)

    assert {path.split("/")[0] for path in exempt(get_resolver().url_patterns)} == {"lti", "api"}
    assert teacher.post(GROUPS, {"name": "9a"}).status_code == 403


def test_frame_ancestors_come_from_the_registration_on_error_pages_too(teacher, lms, monkeypatch):
    Platform.objects.update(framing_hosts="apps.school.example")
    pages = [
        teacher.post("/lti/login/", login_fields(lms)),
        launch(teacher, lms, aud="another-tool"),
        teacher.get(SETTINGS),
        teacher.get("/nowhere/"),
        teacher.post(GROUPS),
    ]
    teacher.raise_request_exception = False
    monkeypatch.setattr("lms.views.render", None)
    pages.append(teacher.get("/"))
    assert [page.status_code for page in pages] == [200, 403, 200, 404, 403, 500]
    for page in pages:
        assert page[POLICY] == f"frame-ancestors {lms.url} https://apps.school.example"
        assert "X-Frame-Options" not in page


def test_other_sessions_the_admin_and_invitations_cannot_be_framed(teacher, instructor, course):
    link = invite_class(course, None, days=1, places=1)
    for page in (
        signed_in(instructor).get(SETTINGS),
        teacher.get("/admin/login/"),
        frame().get("/admin/login/"),
        frame().get(f"/join/{link.token}/"),
    ):
        assert (page.status_code, page["X-Frame-Options"], POLICY in page) == (200, "DENY", False)


def test_staff_learn_of_a_site_that_may_not_frame_us(lms):
    for origin in (lms.url, "null", "https://canvas.school.example"):
        frame().post("/lti/login/", login_fields(lms), headers={"Origin": origin})
    assert FailedLaunch.objects.get().cause.startswith("https://canvas.school.example put")


def test_the_masthead_has_a_name_and_no_dead_end(teacher, lms):
    page = teacher.get(SETTINGS).text
    assert '<span class="who">Ada Example</span>' in page
    assert not any(words in page for words in ("Sign out", "/accounts/", "lms-"))
    assert "you have no password here" in teacher.get("/accounts/", follow=True).text
    assert "Sign out" in launched(lms).get("/").text  # In a tab, on a computer that is shared.


@pytest.mark.parametrize("how", ["time", "switched off", "cookies gone"])
def test_an_ended_visit_says_to_reopen_from_the_course(teacher, lms, monkeypatch, how):
    if how == "time":
        monkeypatch.setattr(visits, "VISIT", timedelta())
        teacher.post("/lti/launch/", signed(lms, log_in(teacher, lms), "ada", "Instructor"))
    elif how == "switched off":
        Platform.objects.update(is_enabled=False)
    else:
        teacher.cookies.clear()
    page = teacher.get(SETTINGS, follow=True)
    assert "Reopen this from your course" in page.text
    assert ("<form" in page.text, "X-Frame-Options" in page) == (False, False)


def test_a_launch_never_brings_staff_powers(lms, other_course):
    client = launched(lms, "ada", "Instructor")
    User.objects.update(is_staff=True, is_superuser=True)
    assert client.get("/admin/").status_code == 302
    assert client.get("/courses/french/").status_code == 404


def test_an_lms_account_has_no_courses_outside_the_lms(lms, other_course):
    client = launched(lms, "ada", "Instructor")
    assert client.post("/new-course/", {"title": "Own", "language": "de"}).status_code == 403
    link = invite_class(other_course, None, days=1, places=1)
    assert client.post(f"/join/{link.token}/", {"name": "Ada"}).status_code == 403
