"""Counts failed tries in the database, which all processes and hosts share."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from lms.models.sign_ins import Tries

logger = logging.getLogger(__name__)

Kind = Tries.Kind

PERIOD = timedelta(minutes=5)
MOST = {
    Kind.ADDRESS: 300,  # A whole school may have one.
    Kind.ACCOUNT: 30,  # More than one address can use up.
    Kind.ACCOUNT_AT_ADDRESS: 10,
    Kind.KNOWN_BROWSER: 10,
    Kind.PASSWORD_CHANGE: 10,
    Kind.JOINING: 300,
}


class Allowance(NamedTuple):
    kind: Kind
    address: str = ""
    account: User | None = None
    secret: str = ""  # What else tells it from others. Only a digest is stored.

    @property
    def key(self) -> str:
        # With the password's hash in it, a new password starts afresh.
        account = self.account and (self.account.pk, self.account.password)
        parts = (self.kind.value, self.address, account, self.secret)
        return salted_hmac(__name__, ascii(parts), algorithm="sha256").hexdigest()


class LockedOut(Exception):
    def __init__(self, until: datetime) -> None:
        self.until = until


def take(allowances: Sequence[Allowance]) -> list[Tries]:
    """Before the try, so that many sent at once cannot all pass. A refused one is not counted."""
    keys = [allowance.key for allowance in allowances]
    # Only a read, so that a flood does not queue for SQLite's write lock.
    if until := lockouts().filter(key__in=keys).aggregate(last=Max("ends_at"))["last"]:
        raise LockedOut(until)
    with transaction.atomic():
        # Always in one order, so that two requests cannot deadlock.
        return [_take_one(each) for each in sorted(allowances, key=lambda each: each.key)]


def give_back(taken: Sequence[Tries]) -> None:
    """The try succeeded."""
    for tries in taken:
        Tries.objects.filter(pk=tries.pk, ends_at=tries.ends_at).update(left=F("left") + 1)


def log_lockouts(taken: Sequence[Tries]) -> None:
    """The try failed."""
    for tries in taken:
        if not tries.left:
            whose = tries.account_id or "none", tries.address or "any"
            logger.warning("Locked out: %s. Account ID: %s. Address: %s.", tries, *whose)


def lockouts() -> QuerySet[Tries]:
    return Tries.objects.filter(left__lte=0, ends_at__gt=timezone.now())


def prune() -> None:
    # Rows that a sign-in holds are left for next time: waiting for them could deadlock.
    over = Tries.objects.filter(ends_at__lte=timezone.now())
    with transaction.atomic():
        over.filter(pk__in=over.select_for_update(skip_locked=True).values("pk")).delete()


def _take_one(allowance: Allowance) -> Tries:
    now = timezone.now()
    details = {name: getattr(allowance, name) for name in ("kind", "address", "account")}
    tries, _ = Tries.objects.select_for_update().get_or_create(
        key=allowance.key, defaults={**details, "left": 0, "ends_at": now}
    )
    if tries.ends_at <= now:
        tries.left, tries.ends_at = MOST[allowance.kind], now + PERIOD
    if tries.left <= 0:
        raise LockedOut(tries.ends_at)
    tries.left -= 1
    tries.save(update_fields=["left", "ends_at"])
    return tries
