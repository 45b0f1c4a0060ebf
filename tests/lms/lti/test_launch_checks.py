"""Which tokens are refused, and what staff and the person are told."""

import time
from datetime import timedelta

import jwt
import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from lms import registry
from lms.lti.launching import id_tokens
from lms.lti.launching.claims import DEEP_LINKING, GRADES, LTI, ROSTER, Launch
from lms.lti.launching.logins import Login
from lms.lti.launching.refusals import LaunchRefused
from lms.lti.models.launches import FailedLaunch, Person, UsedNonce
from lms.lti.models.platforms import Platform
from tests.helpers import signed_in
from tests.lms.lti.browsing import claims_of, launch, log_in, signed
from tests.lms.lti.connecting import connect
from tests.lms.lti.strict_lms import rsa_key

LAUNCH = "/lti/launch/"
OURS = "lingauge-client"


def assert_refused(response, words):
    failure = FailedLaunch.objects.get()
    assert (response.status_code, Person.objects.count()) == (403, 0)
    assert "sessionid" not in response.cookies
    assert words in failure.cause
    assert failure.reference in response.text


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"exp": None}, "no “exp”"),
        ({"exp": float("inf")}, "well-formed"),
        ({"iat": None}, "no “iat”"),
        ({"iss": "https://other.example"}, "another issuer"),
        ({"aud": "another-tool"}, "another tool"),
        ({"aud": None}, "no “aud”"),
        ({"aud": ["another-tool", "a-third"]}, "another tool"),
        ({"aud": [OURS, "another-tool"]}, "azp"),
        ({"aud": [OURS, "another-tool"], "azp": "another-tool"}, "azp"),
        ({"azp": "another-tool"}, "azp"),
        ({"nonce": "another"}, "nonce"),
        ({f"{LTI}version": "1.1"}, "not LTI 1.3.0"),
        ({f"{LTI}message_type": "LtiStartProctoring"}, "LtiStartProctoring"),
        ({f"{LTI}deployment_id": None}, "no deployment ID"),
        ({f"{LTI}context": None}, "inside a course"),
        ({f"{LTI}resource_link": {}}, "no link ID"),
        ({"sub": None}, "Guests"),
        ({"sub": "a\0b"}, "no user ID"),
        ({"sub": "x" * 256}, "no user ID"),
    ],
)
def test_a_token_with_a_wrong_claim_is_refused(client, lms, context, changes, words):
    assert_refused(launch(client, lms, more=changes), words)


@pytest.mark.parametrize(
    "changes", [{"aud": [OURS]}, {"aud": ["another-tool", OURS], "azp": OURS}, {"sub": 17}]
)
def test_the_forms_that_lmses_use_are_accepted(client, lms, context, changes):
    assert launch(client, lms, more=changes).status_code == 302


@pytest.mark.parametrize(("claim", "sign", "words"), [("exp", -1, "expired"), ("iat", 1, "ahead")])
def test_clocks_may_differ_by_a_minute(client, lms, context, claim, sign, words):
    assert_refused(launch(client, lms, more={claim: time.time() + sign * 75}), words)
    assert launch(client, lms, more={claim: time.time() + sign * 45}).status_code == 302


@pytest.mark.parametrize(
    ("key", "algorithm", "kid", "words"),
    [
        (lambda: rsa_key("lms-key-2"), "RS256", "lms-key-1", "signature"),
        (lambda: rsa_key("lms-key-2"), "RS256", "lms-key-2", "does not publish"),
        (lambda: None, "none", "lms-key-1", "not signed with RS256"),
        (lambda: "a shared secret of sufficient length", "HS256", "lms-key-1", "not signed"),
    ],
)
def test_a_forged_or_unsigned_token_is_refused(client, lms, context, key, algorithm, kid, words):
    asked = log_in(client, lms)
    key = key() and jwt.Key.load(key(), algorithm)
    token = jwt.encode(claims_of(lms, nonce=asked["nonce"]), key, algorithm, {"kid": kid})
    assert_refused(client.post(LAUNCH, {"state": asked["state"], "id_token": token}), words)
    assert token.split(".")[1][:20] not in str(list(FailedLaunch.objects.values()))


@pytest.mark.parametrize("token", ["", "a.b.c", "é\0", "e30.e30.", "x" * 100_001], ids=range(5))
def test_what_is_no_token_is_refused(client, lms, context, token):
    form = {"state": log_in(client, lms)["state"], "id_token": token}
    assert_refused(client.post(LAUNCH, form), "The token is")


def test_one_schools_token_does_not_answer_anothers_login(client, lms, new_lms, context):
    other = new_lms(client_id="other-school")
    other.issuer = lms.issuer  # And the same keys, as at hosted Canvas.
    connect(other)
    assert_refused(client.post(LAUNCH, signed(other, log_in(client, lms))), "another tool")


def test_each_nonce_is_used_once(client, lms, context):
    asked = log_in(client, lms)
    copy = Client()
    copy.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    form = signed(lms, asked)
    assert client.post(LAUNCH, form).status_code == 302
    replayed = copy.post(LAUNCH, form)
    assert (replayed.status_code, "sessionid" in replayed.cookies) == (403, False)
    assert "Reopen this from your course" in replayed.text
    with pytest.raises(LaunchRefused):  # A twin that had passed the checks at the same moment.
        id_tokens.use_up(Login.read(asked["state"]))


def test_a_deployment_that_is_not_allowed_is_refused(client, lms, platform, context):
    Platform.objects.update(accepts_new_deployments=False)
    assert_refused(launch(client, lms, more={f"{LTI}deployment_id": "9:ab"}), "“9:ab”")


@pytest.mark.parametrize("change", [{"approved_at": None}, {"is_enabled": False}])
def test_a_platform_that_is_not_in_use_is_refused_and_never_called(client, lms, context, change):
    form = signed(lms, log_in(client, lms))
    Platform.objects.update(**change)
    assert_refused(client.post(LAUNCH, form), "not yet approved")
    login = {"iss": lms.issuer, "login_hint": "hint"}
    assert_refused(client.get("/lti/login/", login), "not yet approved")
    assert (lms.requests, FailedLaunch.objects.get().times) == ([], 2)


def test_an_lms_whose_keys_are_down_is_named_as_the_cause(client, lms, context):
    lms.fail(path="/keys")
    assert launch(client, lms).status_code == 503
    assert "keys could not be fetched" in FailedLaunch.objects.get().cause


def test_staff_find_a_failure_by_its_reference(client, lms, context, staff, instructor):
    launch(client, lms, aud="<b>")
    page = f"/admin/lti/failedlaunch/?q={FailedLaunch.objects.get().reference}"
    shown = signed_in(staff).get(page).text
    assert "School LMS" in shown
    assert "Check the client ID" in shown
    assert signed_in(instructor).get(page).status_code == 302


def test_what_launches_leave_behind_is_pruned(client, lms, context):
    def counts():
        registry.call(registry.Hook.CATCH_UP)
        return [model.objects.count() for model in (FailedLaunch, UsedNonce, Session)]

    launch(client, lms, aud="other")
    launch(client, lms)
    assert counts() == [1, 1, 1]
    long_ago = timezone.now() - timedelta(days=31)
    FailedLaunch.objects.update(last_at=long_ago)
    UsedNonce.objects.update(expires_at=long_ago)
    Session.objects.update(expire_date=long_ago)
    assert counts() == [0, 0, 0]


_KEYS = st.sampled_from(["id", "title", "scope", "lineitem", "context_memberships_url"])
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(st.characters() | st.just("\0")),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner, max_size=2),
    max_leaves=4,
)
_OPTIONAL = ["name", "email", f"{LTI}roles", f"{LTI}custom", GRADES, ROSTER, DEEP_LINKING]


@given(st.fixed_dictionaries(dict.fromkeys(_OPTIONAL, _JSON)))
def test_optional_claims_of_any_shape_are_read_as_text_that_can_be_stored(odd):
    required = {"version": "1.3.0", "message_type": "LtiDeepLinkingRequest", "deployment_id": "1"}
    claims = {LTI + name: value for name, value in required.items()}
    read = Launch.read(None, claims | {"sub": "1", f"{LTI}context": {"id": 2}} | odd)
    texts = [read.name, read.email, read.roster_url, *read.roles, *read.custom.values()]
    assert b"\0" not in "".join(texts).encode()
