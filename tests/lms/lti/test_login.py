"""The first step of a launch, and how its state is bound to one browser."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.test import Client

from lms.lti.launching import failures, logins
from lms.lti.models.launches import FailedLaunch, Person, UsedNonce
from tests.lms.lti.browsing import (
    OWN_ORIGIN,
    authorization_asked,
    frame,
    launch,
    log_in,
    login_fields,
    signed,
    step_of,
)
from tests.lms.lti.connecting import connect

pytestmark = pytest.mark.usefixtures("context")

LOGIN, LAUNCH, FINISH = "/lti/login/", "/lti/launch/", "/lti/launch/finish/"


def cause():
    return FailedLaunch.objects.get().cause


@pytest.mark.parametrize("method", ["get", "post"])
def test_login_takes_get_and_post_and_passes_the_hints_on(lms, method):
    client = Client(enforce_csrf_checks=True)
    fields = login_fields(lms, lti_message_hint='{"a": "b&c"}', target_link_uri="https://x.example")
    response = getattr(client, method)(LOGIN, fields)
    asked = authorization_asked(client, response)
    assert response.url.startswith(f"{lms.authorization_url}?")
    assert {name: asked[name] for name in asked.keys() - {"state", "nonce"}} == {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": lms.client_id,
        "redirect_uri": "https://testserver/lti/launch/",
        "login_hint": "hint",
        "lti_message_hint": '{"a": "b&c"}',
    }
    assert client.post(LAUNCH, signed(lms, asked)).status_code == 302


def test_the_authorization_urls_own_query_is_kept(client, lms, platform):
    platform.authorization_url += "?tenant=7"
    platform.save()
    assert log_in(client, lms)["tenant"] == "7"


def test_schools_that_share_an_issuer_are_told_apart(client, lms, new_lms):
    assert log_in(client, lms, client_id=None)["client_id"] == lms.client_id
    other = new_lms(client_id="other-school")
    other.issuer, other.deployment_id = lms.issuer, "deployment-2"
    connect(other)
    assert log_in(client, other)["client_id"] == "other-school"
    asked = log_in(client, lms, client_id=None, lti_deployment_id="deployment-2")
    assert asked["client_id"] == "other-school"
    assert client.post(LOGIN, login_fields(lms, client_id=None)).status_code == 403
    assert "Several registrations" in cause()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"iss": "https://other.example\0"}, "No LMS is registered"),
        ({"client_id": "x" * 9000}, "No LMS is registered"),
        ({"iss": None}, "No LMS is registered"),
        ({"login_hint": None}, "login_hint"),
        ({"lti_message_hint": "x" * 9000}, "4000 characters"),
    ],
)
def test_a_login_that_makes_no_sense_is_refused(client, lms, changes, words):
    assert client.post(LOGIN, login_fields(lms, **changes)).status_code in (400, 403)
    assert words in cause()


def test_a_launch_does_not_work_in_another_browser(client, lms):
    form, other = signed(lms, log_in(client, lms)), Client()
    log_in(other, lms)
    assert other.post(LAUNCH, form).status_code == 200  # The page that looks for the secret.
    assert "Reopen this" in other.post(FINISH, form, headers=OWN_ORIGIN).text
    assert other.post(FINISH, form | {"secret": "guess"}, headers=OWN_ORIGIN).status_code == 403
    assert not Person.objects.exists()
    assert client.post(LAUNCH, form).status_code == 302


def by_storage(client, lms):
    """A launch's form, and the secret that the platform keeps."""
    page = client.post(LOGIN, login_fields(lms, lti_storage_target="_parent"))
    assert not page.cookies
    return signed(lms, authorization_asked(Client(), page)), step_of(page)["secret"]


def test_the_platforms_storage_stands_in_for_a_cookie(lms):
    client = frame()
    form, secret = by_storage(client, lms)
    page = client.post(LAUNCH, form | {"secret": secret})
    assert step_of(page)["storageTarget"] == "_parent"
    assert secret not in page.text  # The page must ask the platform, whatever was posted.
    assert client.post(FINISH, form | {"secret": secret}, headers=OWN_ORIGIN).status_code == 302


@pytest.mark.parametrize("origin", ["https://other.example", "http://a.testserver", "null", None])
def test_another_sites_form_cannot_finish_a_launch_though_it_has_the_secret(client, lms, origin):
    form, secret = by_storage(frame(), lms)
    headers = {"Origin": origin} if origin else {}
    assert client.post(FINISH, form | {"secret": secret}, headers=headers).status_code == 403
    assert not Person.objects.exists()


@pytest.mark.parametrize("state", ["", "made-up", "é\0:1:2"])
def test_a_state_that_we_did_not_give_out_is_refused(client, lms, state):
    response = client.post(LAUNCH, signed(lms, log_in(client, lms)) | {"state": state})
    assert (response.status_code, Person.objects.count()) == (403, 0)


def test_a_stale_launch_says_to_reopen_from_the_course(client, lms, platform, monkeypatch):
    form = signed(lms, log_in(client, lms))
    monkeypatch.setattr(logins, "LIFETIME", timedelta(seconds=-1))
    assert "Reopen this from your course" in client.post(LAUNCH, form).text
    assert FailedLaunch.objects.get().platform == platform
    assert "Reopen this from your course" in client.get(LAUNCH).text  # A bookmark.


def test_the_platforms_own_refusal_is_passed_to_staff(client, lms):
    form = {"state": log_in(client, lms)["state"], "error": "login_required"}
    assert client.post(LAUNCH, form).status_code == 403
    assert "login_required" in cause()


def test_two_launches_at_once_both_work_and_leave_no_state_behind(client, lms):
    first, second = log_in(client, lms), log_in(client, lms)
    assert client.post(LAUNCH, signed(lms, second, context="context-2")).status_code == 302
    assert client.post(LAUNCH, signed(lms, first)).status_code == 302
    assert not any(each.value for name, each in client.cookies.items() if "lti-state" in name)


def test_a_class_launches_from_one_address_and_the_keys_are_fetched_once(lms, course):
    browsers = [Client() for _ in range(25)]
    forms = [signed(lms, log_in(each, lms), f"l{n}") for n, each in enumerate(browsers)]
    for client, form in zip(browsers, forms, strict=True):
        assert client.post(LAUNCH, form).status_code == 302
    assert (course.learners.count(), len(lms.seen("/keys"))) == (25, 1)


def test_a_login_stores_nothing(client, lms):
    def rows():
        return {model: model._base_manager.count() for model in apps.get_models()}

    before = rows()
    log_in(client, lms)
    log_in(frame(), lms)
    assert rows() == before


def test_strangers_failures_are_bounded_and_crowd_out_no_schools(client, lms, monkeypatch):
    monkeypatch.setattr(failures, "MOST_PER_PLATFORM", 3)
    launch(client, lms, aud="other")
    for number in range(6):
        client.get(LOGIN, {"iss": f"https://{number}.example"})
    assert FailedLaunch.objects.filter(platform=None).count() == 3
    assert FailedLaunch.objects.exclude(platform=None).count() == 1
    assert not UsedNonce.objects.exists()
