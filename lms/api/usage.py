"""How much each key is used: the throttle, and the time of last use.

Both are kept on the key's row, which all processes and hosts share. Neither writes at each
request, and neither waits for SQLite's write lock.
"""

import threading
import time
from collections import Counter
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import OperationalError, connection
from django.db.models import Case, F, PositiveBigIntegerField, Q, Value, When
from django.utils import timezone
from rest_framework.exceptions import Throttled

from lms.models import ApiKey

LAST_USE_PRECISION = timedelta(minutes=5)
# A process reports its count this often on the way to the limit. The others cannot see the rest.
_REPORTS = 200


class Throttle:
    """One process's count of each key's requests in this minute of the clock."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._minute = 0
        self._unreported: Counter[str] = Counter()

    def admit(self, key: ApiKey) -> None:
        if not (limit := settings.API_REQUESTS_PER_MINUTE):
            return
        minute, second = divmod(int(time.time()), 60)
        # Another host's clock may have reached the next minute already.
        current = (minute, minute + 1)
        reported = key.counted_requests if key.counted_minute in current else 0
        with self._lock:
            if minute != self._minute:
                self._minute, self._unreported = minute, Counter()
            unreported = self._unreported
            if reported + unreported[key.digest] >= limit:
                raise Throttled(60 - second, f"A key may make {limit:,} requests a minute.")
            unreported[key.digest] += 1
            if unreported[key.digest] < limit // _REPORTS:
                return
            count = unreported.pop(key.digest)
        if not _report(key, count, current):
            with self._lock:
                unreported[key.digest] += count


throttle = Throttle()


def note_use(key: ApiKey) -> None:
    now = timezone.now()
    if key.last_used_at is None or now - key.last_used_at > LAST_USE_PRECISION:
        _update_unless_busy(key, last_used_at=now)


def _report(key: ApiKey, count: int, current: tuple[int, int]) -> bool:
    def if_current(then: Any, otherwise: int) -> Case:
        when = When(Q(counted_minute__in=current), then=then)
        return Case(when, default=Value(otherwise), output_field=PositiveBigIntegerField())

    return _update_unless_busy(
        key,
        counted_requests=if_current(F("counted_requests") + count, count),
        counted_minute=if_current(F("counted_minute"), current[0]),
    )


def _update_unless_busy(key: ApiKey, **changes: Any) -> bool:
    """False if something else, such as a long import, is writing to SQLite."""
    row = ApiKey.objects.filter(pk=key.pk)
    if connection.vendor != "sqlite":
        return bool(row.update(**changes))
    with connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout = 0")
        try:
            return bool(row.update(**changes))
        except OperationalError:
            return False
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience:d}")
