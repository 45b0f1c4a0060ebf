"""The record of failed launches. Anyone can cause one, so it is bounded."""

import secrets
from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db.models import F
from django.utils import timezone

from lms.lti.launching.claims import text
from lms.lti.models.launches import FailedLaunch, UsedNonce
from lms.lti.models.platforms import Platform

KEPT_FOR = timedelta(days=30)
MOST_PER_PLATFORM = 200  # Unknown platforms share one allowance, so they crowd out no known one.
COUNTED_TOGETHER_FOR = timedelta(hours=1)
_LONGEST_CAUSE = 1000


def record(platform: Platform | None, cause: str) -> str:
    """Returns the reference that staff can look it up by."""
    now, cause = timezone.now(), text(cause)[:_LONGEST_CAUSE]
    own = FailedLaunch.objects.filter(platform=platform)
    if same := own.filter(cause=cause, first_at__gt=now - COUNTED_TOGETHER_FOR).first():
        own.filter(pk=same.pk).update(times=F("times") + 1, last_at=now)
        return same.reference
    reference = secrets.token_hex(5).upper()
    own.create(platform=platform, reference=reference, cause=cause, first_at=now, last_at=now)
    own.filter(pk__in=list(own.values_list("pk", flat=True)[MOST_PER_PLATFORM:])).delete()
    return reference


def prune() -> None:
    """All that launches leave behind."""
    now = timezone.now()
    FailedLaunch.objects.filter(last_at__lt=now - KEPT_FOR).delete()
    UsedNonce.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
