"""Opens a deep-linking request. Each has a row of its own, so that two tabs cannot mix."""

import json
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from lms.lti.launching.claims import Launch, text
from lms.lti.launching.refusals import LaunchRefused
from lms.lti.models.launches import Context
from lms.lti.models.links import LONGEST_RETURN_URL, Picker
from lms.lti.models.platforms import Product
from lms.lti.platforms.addresses import origin_of

LASTS = timedelta(hours=12)
RESOURCE_LINK = "ltiResourceLink"
_LONGEST_DATA = 20_000


def open_picker(launch: Launch, context: Context, user: User) -> Picker:
    asked = launch.deep_linking
    return_url, types = text(asked.get("deep_link_return_url")), asked.get("accept_types")
    data = json.dumps(asked["data"]) if asked.get("data") is not None else ""
    if not origin_of(return_url) or len(return_url) > LONGEST_RETURN_URL:
        raise LaunchRefused("The deep-linking request has no return URL with https://.")
    if len(data) > _LONGEST_DATA:
        raise LaunchRefused(f"The request's data is longer than {_LONGEST_DATA:,} characters.")
    Picker.objects.filter(created_at__lt=timezone.now() - LASTS).delete()
    return context.pickers.create(
        user=user,
        return_url=return_url,
        data=data,
        accepts_links=isinstance(types, list) and RESOURCE_LINK in types,
        # Open edX takes several, but gives them all one link ID and one grade.
        accepts_multiple=asked.get("accept_multiple") in (True, "true")
        and launch.platform.product != Product.OPEN_EDX,
        # An LMS that does not say may take one, and ignores it otherwise.
        accepts_line_items=asked.get("accept_lineitem") not in (False, "false"),
    )


def pickers_of(user: User, slug: str) -> QuerySet[Picker]:
    recent = Picker.objects.filter(created_at__gte=timezone.now() - LASTS)
    return recent.filter(user=user, context__course__slug=slug)
