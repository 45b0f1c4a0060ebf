"""The admin's pages. Nothing here calls any host but the simulated LMS."""

from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import Permission
from hypothesis import example, given
from hypothesis import strategies as st
from urllib3.util import parse_url

from lms.lti.models.platforms import Platform, RegistrationLink
from lms.lti.platforms import presets, scopes
from lms.lti.platforms.addresses import origin_of
from tests.helpers import new_user, signed_in

PLATFORMS = "/admin/lti/platform/"


def add(staff, preset, address, **fields):
    form = {"name": "School", "client_id": "1", "is_enabled": "on", "preset": preset}
    return signed_in(staff).post(f"{PLATFORMS}add/", form | {"address": address} | fields)


@pytest.mark.parametrize(
    ("preset", "address", "issuer", "token_url"),
    [
        ("moodle", "https://a.example/m/", "https://a.example/m", "a.example/m/mod/lti/token.php"),
        ("canvas", "https://a.example/", "https://canvas.instructure.com", "sso.canvaslms.com/"),
        (
            "canvas",
            "https://a.beta.instructure.com",
            "https://canvas.beta.instructure.com",
            "sso.beta",
        ),
        ("own canvas", "https://a.example", "https://canvas.instructure.com", "a.example/login/"),
    ],
)
def test_a_preset_needs_only_an_address_and_a_client_id(staff, preset, address, issuer, token_url):
    assert add(staff, preset, address).status_code == 302
    platform = Platform.objects.in_use().get()
    assert (platform.issuer, platform.product) == (issuer, preset.removeprefix("own "))
    assert platform.token_url.startswith(f"https://{token_url}")
    assert origin_of(address) in platform.service_origins
    assert "already exists" in add(staff, preset, address).text


def test_open_edx_needs_the_addresses_from_studio(staff):
    assert add(staff, "openedx", "https://a.example").text.count("Copy this from the LMS.") == 2
    urls = {"token_url": "https://a.example/token/1", "key_set_url": "https://a.example/keys/1"}
    add(staff, "openedx", "https://a.example", framing_hosts="Studio.a.example\r\n", **urls)
    platform = Platform.objects.get()
    assert platform.authorization_url == "https://a.example/api/lti_consumer/v1/launch/"
    assert platform.service_origins == ["https://a.example"]
    assert platform.frame_origins == ["https://a.example", "https://studio.a.example"]


@pytest.mark.parametrize(
    "fields",
    [
        {"address": "http://a.example"},
        {"address": ""},
        {"token_url": "http://a.example/token"},
        {"other_hosts": "*.example"},
        {"framing_hosts": "a.example;script-src"},
    ],
)
def test_an_unsafe_address_is_refused(staff, fields):
    page = add(staff, "moodle", **{"address": "https://a.example"} | fields)
    assert set(fields) <= set(page.context["adminform"].form.errors)
    assert not Platform.objects.exists()


@given(st.lists(st.sampled_from([*"/\\@:#?.[] \t%", "a", "B.example", "443", "8", "ſ"])))
@example(["a", ":", "443", "/", "@", "B.example"])
def test_every_parser_agrees_on_the_host_of_an_accepted_address(parts):
    url = "https://" + "".join(parts)
    if origin := origin_of(url):
        assert parse_url(url).host == urlsplit(url).hostname == urlsplit(origin).hostname
        assert (parse_url(url).port or 443) == (urlsplit(origin).port or 443)


def test_our_addresses_are_https_behind_a_proxy_that_does_not_say_so(client, settings):
    settings.ALLOWED_HOSTS = ["lingauge.example", "localhost"]
    key = client.get("/lti/canvas.json", headers={"Host": "lingauge.example"}).json()
    assert key["oidc_initiation_url"] == "https://lingauge.example/lti/login/"
    assert key["public_jwk_url"] == "https://lingauge.example/lti/keys/"
    local = client.get("/lti/canvas.json", headers={"Host": "localhost:8000"}).json()
    assert local["target_link_uri"] == "http://localhost:8000/lti/launch/"


def test_canvas_json_names_placements_scopes_and_privacy(client):
    key = client.get("/lti/canvas.json").json()
    (canvas,) = key["extensions"]
    assert {
        each["placement"]: each["message_type"] for each in canvas["settings"]["placements"]
    } == {
        "course_navigation": "LtiResourceLinkRequest",
        "assignment_selection": "LtiDeepLinkingRequest",
        "link_selection": "LtiDeepLinkingRequest",
    }
    assert {scopes.SCORES, scopes.LINE_ITEMS, scopes.ROSTER} <= set(key["scopes"])
    assert canvas["privacy_level"] == "public"


def test_staff_see_a_refused_host_and_allow_it(staff, platform):
    admin, own = signed_in(staff), f"{PLATFORMS}{platform.pk}/"
    for name in ("school", "stranger"):
        platform.refused_hosts.create(origin=f"https://{name}.example")
    assert "may not call" in admin.get("/admin/").text
    assert "A host was refused" in admin.get(PLATFORMS).text
    assert "https://school.example" in admin.get(f"{own}change/").text
    admin.post(f"{own}host/", {"allow": "https://school.example"})
    admin.post(f"{own}host/", {"dismiss": "https://stranger.example"})
    assert Platform.objects.get().other_hosts == "https://school.example"
    assert "may not call" not in admin.get("/admin/").text


def test_a_check_names_the_service_that_the_lms_has_off(staff, lms, platform):
    lms.scopes.remove(scopes.ROSTER)
    page = signed_in(staff).post(f"{PLATFORMS}{platform.pk}/check/", follow=True)
    assert "Sending grades: in order." in page.text
    assert "Reading class lists: Lingauge could not get access" in page.text


def test_an_lms_with_courses_is_switched_off_rather_than_deleted(staff, platform, context):
    admin = signed_in(staff)
    assert admin.post(f"{PLATFORMS}{platform.pk}/delete/", {"post": "yes"}).status_code == 403
    admin.post(PLATFORMS, {"action": "delete_selected", "_selected_action": platform.pk, "post": 1})
    kept = ("name", "product", "address", "client_id", "issuer")
    urls = ("authorization_url", "token_url", "key_set_url")
    admin.post(f"{PLATFORMS}{platform.pk}/change/", {n: getattr(platform, n) for n in kept + urls})
    assert not Platform.objects.get().is_in_use


def test_staff_who_may_only_look_change_nothing_and_see_no_secret(lms, platform):
    viewer = new_user("viewer", is_staff=True)
    views = Permission.objects.filter(content_type__app_label="lti", codename__startswith="view")
    viewer.user_permissions.set(views)
    admin = signed_in(viewer)
    buttons = [f"platform/{platform.pk}/{name}" for name in ("approve", "check", "host")]
    for path in (*buttons, "signingkey/rotate", "signingkey/replace"):
        assert admin.post(f"/admin/lti/{path}/").status_code == 403
    assert admin.get(f"{PLATFORMS}{platform.pk}/change/").status_code == 200
    link = RegistrationLink.objects.create(name="School", address=lms.url)
    page = admin.get(f"/admin/lti/registrationlink/{link.pk}/change/")
    assert page.status_code == 200
    assert link.secret not in page.text


def test_the_canvas_at_the_shared_issuer_may_not_frame_a_schools_pages():
    address = "https://school.instructure.com"
    platform = Platform(product="canvas", address=address, **presets.endpoints("canvas", address))
    assert platform.frame_origins == [address, "https://sso.canvaslms.com"]
