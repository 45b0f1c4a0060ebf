"""Connects Lingauge and a simulated LMS, as their administrators would."""

from functools import cache

from django.utils import timezone

from lms.lti.models.launches import Context
from lms.lti.models.platforms import Platform, SigningKey
from lms.lti.platforms import keys

_first_pem = cache(keys.new_pem)  # Making one for each test would take most of their time.


def our_key_set():
    fields = {"kid": "first", "private_pem": _first_pem(), "signs_from": timezone.now()}
    if not SigningKey.objects.exists():
        SigningKey.objects.create(number=1, **fields)
    return keys.key_set()


def connect(lms, **fields):
    lms.tool_keys = our_key_set()
    names = ("issuer", "client_id", "authorization_url", "token_url", "key_set_url")
    usual = {"name": "School LMS", "address": lms.url, "approved_at": timezone.now()}
    platform = Platform.objects.create(**{n: getattr(lms, n) for n in names} | usual | fields)
    platform.deployments.create(external_id=lms.deployment_id)
    return platform


def link_course(lms, platform, course, external_id="context-1"):
    return Context.objects.create(
        deployment=platform.deployments.get(external_id=lms.deployment_id),
        external_id=external_id,
        course=course,
        line_items_url=lms.gradebook.url(external_id),
        grade_scopes=sorted(scope for scope in lms.scopes if "lti-ags" in scope),
        roster_url=lms.roster_url(external_id),
    )
