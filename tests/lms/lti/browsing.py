"""Takes Django's test client through a login and a launch, as a browser would."""

import json
import time
from urllib.parse import parse_qsl, urlsplit

from bs4 import BeautifulSoup
from django.test import Client

from lms.lti.launching.claims import DEEP_LINKING, GRADES, LTI, ROSTER
from tests.lms.lti.strict_lms import AGS, MEMBERSHIP

OWN_ORIGIN = {"Origin": "http://testserver"}


def claims_of(
    lms,
    subject="learner-1",
    role="Learner",
    *,
    context="context-1",
    title="German 1",
    link="link-1",
    custom=None,
    line_item=None,
    deep_linking=None,
    services=True,
    more=None,
    **person,
):
    """A launch but for its nonce. `role` may be a list; `more` adds claims, and None drops one."""
    now = int(time.time())
    roles = [MEMBERSHIP + role] if isinstance(role, str) else role
    claims = {
        "iss": lms.issuer,
        "aud": lms.client_id,
        "sub": subject,
        "iat": now,
        "exp": now + 300,
        f"{LTI}version": "1.3.0",
        f"{LTI}message_type": "LtiResourceLinkRequest",
        f"{LTI}deployment_id": lms.deployment_id,
        f"{LTI}roles": roles,
        f"{LTI}context": {"id": context, "title": title},
        f"{LTI}resource_link": {"id": link},
        f"{LTI}custom": custom or {},
        **person,
    }
    if services:
        scopes = sorted(scope for scope in lms.scopes if scope.startswith(AGS))
        claims[GRADES] = {"scope": scopes, "lineitems": lms.gradebook.url(context)}
        claims[GRADES] |= {"lineitem": line_item} if line_item else {}
        claims[ROSTER] = {"context_memberships_url": lms.roster_url(context)}
    if deep_linking is not None:
        del claims[f"{LTI}resource_link"]
        claims[f"{LTI}message_type"] = "LtiDeepLinkingRequest"
        claims[DEEP_LINKING] = {
            "deep_link_return_url": f"{lms.url}/deep-links",
            "accept_types": ["ltiResourceLink"],
            "accept_presentation_document_targets": ["iframe", "window"],
            **deep_linking,
        }
    dropped = {name for name, value in (more or {}).items() if value is None}
    return {name: value for name, value in (claims | (more or {})).items() if name not in dropped}


def frame(cookies=None):
    """A client whose pages are in a frame. Pass another's cookies to share its browser."""
    client = Client(headers={"Sec-Fetch-Dest": "iframe"})
    if cookies is not None:
        client.cookies = cookies
    return client


def login_fields(lms, **changes):
    fields = {"iss": lms.issuer, "client_id": lms.client_id, "login_hint": "hint", **changes}
    return {name: value for name, value in fields.items() if value is not None}


def step_of(response):
    """What launch.js is told."""
    return json.loads(BeautifulSoup(response.content, "html.parser").find(id="step").text)


def authorization_asked(client, response):
    """Does what the browser would with a login's reply, and gives what the LMS is then asked."""
    if response.status_code == 302:
        onward = response.url
    else:
        step = step_of(response)
        client.cookies[step["cookiePrefix"] + step["key"]] = step["secret"]
        onward = step["onward"]
    return dict(parse_qsl(urlsplit(onward).query))


def log_in(client, lms, **changes):
    return authorization_asked(client, client.post("/lti/login/", login_fields(lms, **changes)))


def signed(lms, asked, *args, **options):
    """The form that the LMS has the browser post."""
    claims = {"nonce": asked["nonce"], **claims_of(lms, *args, **options)}
    return {"state": asked["state"], "id_token": lms.sign(claims)}


def launch(client, lms, *args, follow=False, **options):
    """A whole launch, with the arguments of `claims_of`. It redirects unless it is refused."""
    form = signed(lms, log_in(client, lms), *args, **options)
    return client.post("/lti/launch/", form, follow=follow)


def launched(lms, *args, **options):
    """A new client, signed in by a launch."""
    client = Client()
    response = launch(client, lms, *args, **options)
    assert response.status_code == 302, response.text
    return client
