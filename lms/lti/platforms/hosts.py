"""The server calls only the hosts of a registration that staff have approved."""

from django.db import transaction

from lms.lti.models.platforms import Platform, RefusedHost
from lms.lti.platforms.addresses import origin_of
from lms.lti.platforms.replies import NotAllowed

_MOST_NOTED = 20
_LONGEST_ORIGIN = 255


def check(platform: Platform, url: str) -> None:
    if not platform.is_in_use:
        raise NotAllowed(f"The connection to {platform} is switched off, or not yet approved.")
    origin = origin_of(url)
    if not 0 < len(origin) <= _LONGEST_ORIGIN:
        raise NotAllowed("The LMS gave an address that is not a plain HTTPS one.")
    if origin not in platform.service_origins:
        if platform.refused_hosts.exclude(origin=origin).count() < _MOST_NOTED:
            platform.refused_hosts.update_or_create(origin=origin)
        raise NotAllowed(
            f"{origin} is not among the hosts approved for {platform}. "
            "Lingauge's administrator can allow it, under LMS connections."
        )


@transaction.atomic
def allow(refused: RefusedHost) -> None:
    platform = Platform.objects.select_for_update(no_key=True).get(pk=refused.platform_id)
    if refused.origin not in platform.service_origins:
        platform.other_hosts = "\n".join([*platform.other_hosts.split(), refused.origin])
        platform.save(update_fields=["other_hosts"])
    refused.delete()
