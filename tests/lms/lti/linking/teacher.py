"""What a teacher does in an LMS, with the LMS's own checks of a deep-linking reply."""

import jwt
from bs4 import BeautifulSoup
from django.test import Client

from lms.lti.models.launches import Context
from tests.lms.lti.browsing import launch

ITEMS = "https://purl.imsglobal.org/spec/lti-dl/claim/content_items"
DATA = "https://purl.imsglobal.org/spec/lti-dl/claim/data"


def open_picker(client, lms, subject="teacher-1", context="context-1", **settings):
    return launch(client, lms, subject, "Instructor", context=context, deep_linking=settings).url


def reply_form(page):
    return BeautifulSoup(page.content, "html.parser").find(id="reply")


def received(lms, page):
    token = reply_form(page).find("input", attrs={"name": "JWT"})["value"]
    key = jwt.PyJWKSet.from_dict(lms.tool_keys)[jwt.get_unverified_header(token)["kid"]]
    options = {"require": ["exp", "iat", "nonce"]}
    return jwt.decode(token, key, ["RS256"], options, audience=lms.issuer, issuer=lms.client_id)


def pick(lms, value, **who):
    """The item that the LMS stores."""
    client = Client()
    page = client.post(open_picker(client, lms, **who), {"chosen": value})
    [item] = received(lms, page)[ITEMS]
    return item


def follow(lms, item, subject="learner-1", role="Learner", *, history=None, **options):
    """The page on which a launch of the item's link ends."""
    custom = item["custom"] | ({"context_history": history} if history else {})
    options.setdefault("link", item["custom"]["activity"])
    return launch(Client(), lms, subject, role, custom=custom, follow=True, **options)


def teach(lms, item, subject="teacher-1", **options):
    return follow(lms, item, subject, "Instructor", **options)


def path_of(page):
    assert page.status_code == 200
    return page.request["PATH_INFO"]


def course_of(context_id):
    return Context.objects.get(external_id=context_id).course
