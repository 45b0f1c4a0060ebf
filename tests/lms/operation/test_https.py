from ipaddress import ip_network

import pytest
from django.core import checks
from django.test import Client

from lms.health.advice import advice
from lms.https import client_address
from tests.helpers import new_user

HOST = "lingauge.school.example"
SIGN_IN = "/accounts/login/"


@pytest.fixture(autouse=True)
def named(settings):
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, HOST]


def through(scheme, host=HOST):
    headers = {"Host": host} | ({"X-Forwarded-Proto": scheme} if scheme else {})
    return Client(enforce_csrf_checks=True, headers=headers, REMOTE_ADDR="192.0.2.1")


def sign_in(browser, origin):
    token = browser.get(SIGN_IN).cookies["csrftoken"].value
    form = {"username": "pupil", "password": "right", "csrfmiddlewaretoken": token}
    return browser.post(SIGN_IN, form, headers={"Origin": origin})


def test_djangos_deployment_checks_pass():
    found = checks.run_checks(tags=["security"], include_deployment_checks=True)
    assert [each for each in found if not each.is_silenced()] == []


@pytest.mark.parametrize(("scheme", "host"), [("https", HOST), ("", HOST), ("", "127.0.0.1:8000")])
def test_signing_in_works_and_cookies_are_secure_wherever_they_can_be(db, scheme, host):
    new_user("pupil", password="right")
    assert sign_in(through(scheme, host), "https://elsewhere.example").status_code == 403
    reply = sign_in(through(scheme, host), f"{scheme or 'http'}://{host}")
    assert reply.url == "/"
    assert {name: bool(cookie["secure"]) for name, cookie in reply.cookies.items()} == (
        dict.fromkeys(["sessionid", "csrftoken", "known_browser"], bool(scheme))
    )
    assert reply.get("Strict-Transport-Security") == ("max-age=2592000" if scheme else None)


def test_a_proxys_plain_request_is_sent_to_https_but_loopback_is_never_bound_to_it():
    reply = through("http").get(f"{SIGN_IN}?next=/")
    assert (reply.status_code, reply.url) == (308, f"https://{HOST}{SIGN_IN}?next=/")
    assert through("http", "localhost").get(SIGN_IN).status_code == 200
    assert "Strict-Transport-Security" not in through("https", "localhost").get(SIGN_IN)
    assert through("http", "elsewhere.example").get(SIGN_IN).status_code == 400


def test_an_lms_is_given_https_addresses():
    assert through("https").get("/lti/canvas.json").json()["public_jwk_url"] == (
        f"https://{HOST}/lti/keys/"
    )


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("127.0.0.1", "", "127.0.0.1"),
        ("127.0.0.1", "198.51.100.1, 203.0.113.5", "203.0.113.5"),
        ("::ffff:192.0.2.1", "203.0.113.5:4711, 192.0.2.2", "203.0.113.5"),
        ("::1", "[2001:db8::1]:4711", "2001:db8::1"),
        ("203.0.113.5", "198.51.100.1", "203.0.113.5"),
        ("127.0.0.1", "unknown", "127.0.0.1"),
    ],
)
def test_only_our_proxies_say_who_is_calling(rf, settings, peer, forwarded, client):
    settings.PROXIES = [*settings.PROXIES, ip_network("192.0.2.0/24")]
    request = rf.get("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded})
    assert str(client_address(request)) == client


def test_serve_says_what_several_hosts_would_need(settings, monkeypatch):
    settings.SECRET_KEY_IS_GENERATED = True
    monkeypatch.setitem(settings.DATABASES["default"], "ENGINE", "django.db.backends.sqlite3")
    assert advice("127.0.0.1") == []
    monkeypatch.setitem(settings.DATABASES["default"], "ENGINE", "django.db.backends.postgresql")
    assert "the same SECRET_KEY and CELERY_BROKER_URL" in advice(None)[0]
    settings.SECRET_KEY, settings.SECRET_KEY_IS_GENERATED = "secret", False
    settings.CELERY_BROKER_URL = "redis://127.0.0.1/0"
    weak, plain = advice("0.0.0.0")
    assert "easy to guess" in weak
    assert "plain HTTP" in plain
