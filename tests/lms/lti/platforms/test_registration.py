from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.test import Client
from django.utils import timezone

from lms.lti.models.platforms import MOST_LINK_ATTEMPTS, Platform, RegistrationLink
from lms.lti.platforms import checkup, dynamic, presets, scopes
from lms.lti.platforms.deployments import deployment_for
from tests.helpers import signed_in
from tests.lms.lti.connecting import our_key_set
from tests.lms.lti.strict_registrar import TOOL


@pytest.fixture
def link(db, lms):
    return RegistrationLink.objects.create(name="School LMS", product="moodle", address=lms.url)


def address(lms, secret, **changes):
    return "/lti/register/?" + urlencode({"key": secret} | lms.registrar.query | changes)


def register(lms, link, **changes):
    return Client(enforce_csrf_checks=True).post(address(lms, link.secret, **changes))


def test_moodle_registers_and_waits_for_staff(lms, staff):
    admin = signed_in(staff)
    form = {"name": "School Moodle", "product": "moodle", "address": lms.url}
    page = admin.post("/admin/lti/registrationlink/add/", form, follow=True)
    link = RegistrationLink.objects.get()
    assert f"https://testserver/lti/register/?key={link.secret}" in page.text

    asked = Client().get(address(lms, link.secret))
    assert asked["Content-Security-Policy"] == f"frame-ancestors {lms.url}"
    assert "X-Frame-Options" not in asked
    assert lms.requests == []
    done = register(lms, link)
    assert "data-closes" in done.text
    assert done["Cross-Origin-Opener-Policy"] == "unsafe-none"
    assert not asked.cookies
    assert not done.cookies
    assert lms.registrar.registered[0]["redirect_uris"] == ["https://testserver/lti/launch/"]

    platform = Platform.objects.get()
    assert (platform.issuer, platform.client_id) == (lms.issuer, lms.client_id)
    assert platform.deployments.get().external_id == lms.deployment_id
    assert not platform.is_in_use
    assert "is waiting for your approval" in admin.get("/admin/").text

    lms.tool_keys = our_key_set()
    admin.post(f"/admin/lti/platform/{platform.pk}/approve/")
    page = admin.post(f"/admin/lti/platform/{platform.pk}/check/", follow=True)
    assert page.text.count("in order.") == 3


def test_hosted_canvas_describes_itself_on_a_shared_host(lms, link, new_lms, monkeypatch):
    shared = new_lms("canvas")
    monkeypatch.setattr(presets, "hosted_canvas", lambda address: (shared.url, shared.url))
    lms.flavour = link.product = "canvas"
    link.save()
    # Another school's Canvas, then the one that the link names.
    assert "registration_endpoint is at" in register(shared, link).text
    shared.registrar.overrides = {"registration_endpoint": f"{lms.url}/register"}
    assert register(shared, link).status_code == 200

    tool = lms.registrar.registered[0][TOOL]
    placements = [name for message in tool["messages"] for name in message["placements"]]
    assert placements == ["assignment_selection", "link_selection", "course_navigation"]
    assert tool["custom_parameters"] == {"context_history": "$Context.id.history"}
    dynamic.approve(Platform.objects.get())
    platform = Platform.objects.get()
    assert set(platform.service_origins) == {lms.url, shared.url}
    assert not platform.deployments.exists()
    shared.tool_keys = our_key_set()
    assert [finding.fault for finding in checkup.check(platform)] == [""] * 3


@pytest.mark.parametrize("secret", ["", "guess", "a\0", "é"])
def test_a_visitor_with_no_link_makes_the_server_call_nothing(lms, link, client, secret):
    assert client.post(address(lms, secret)).status_code == 400
    assert lms.requests == []


@pytest.mark.parametrize("state", ["used", "expired", "worn out"])
def test_a_spent_link_calls_nothing(lms, link, state):
    if state == "used":
        register(lms, link)
    elif state == "expired":
        RegistrationLink.objects.update(created_at=timezone.now() - timedelta(days=4))
    else:
        RegistrationLink.objects.update(attempts=MOST_LINK_ATTEMPTS)
    lms.requests.clear()
    assert "has been used or has expired" in register(lms, link).text
    assert lms.requests == []


def test_a_link_fetches_only_the_address_that_staff_named(lms, link, new_lms):
    other = new_lms()
    assert f"this link was made for {lms.url}" in register(other, link).text
    assert other.requests == []


@pytest.mark.parametrize(
    "name",
    ["issuer", "authorization_endpoint", "token_endpoint", "jwks_uri", "registration_endpoint"],
)
def test_the_issuer_and_every_endpoint_are_checked_against_the_link(lms, link, new_lms, name):
    other = new_lms()
    for value in (f"{other.url}/register", None):
        lms.registrar.overrides = {name: value}
        assert name in register(lms, link).text
    assert other.requests == lms.registrar.registered == []
    assert not Platform.objects.exists()


@pytest.mark.parametrize(("status", "body"), [(503, b""), (200, b"<html>"), (200, [])])
def test_a_failed_attempt_is_shown_to_staff_and_can_be_repeated(lms, link, status, body):
    lms.fail(status, path="/register", times=1, body=body)
    assert register(lms, link).status_code == 400
    link.refresh_from_db()
    assert link.fault.startswith("The LMS")
    assert register(lms, link).status_code == 200


def test_only_scopes_on_offer_are_asked_for(lms, link):
    lms.scopes = {scopes.SCORES}
    register(lms, link)
    assert lms.registrar.registered[0]["scope"] == scopes.SCORES


def test_registering_again_changes_nothing_that_staff_approved(lms, link, platform):
    lms.registrar.overrides = {"jwks_uri": f"{lms.url}/other-keys"}
    assert register(lms, link).status_code == 200
    assert Platform.objects.in_use().get().key_set_url == lms.key_set_url


def test_new_deployments_are_accepted_unless_staff_say_otherwise(platform):
    learned = deployment_for(platform, "7:course")
    assert learned == deployment_for(platform, "7:course") is not None
    platform.accepts_new_deployments = False
    assert deployment_for(platform, "8:course") is None
    assert deployment_for(platform, "7:course") == learned
    platform.accepts_new_deployments = True
    platform.deployments.update(is_enabled=False)
    assert deployment_for(platform, "7:course") is None
