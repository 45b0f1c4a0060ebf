"""A POST with an Idempotency-Key takes effect once.

Its effect and its stored answer commit in one transaction, so no crash can leave one without the
other. A twin that arrives meanwhile waits at the unique constraint, and then finds the answer.
"""

import hashlib
import json
import re
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from lms.api.errors import Conflict
from lms.models import ApiKey, Course
from lms.models.keys import StoredAnswer

HEADER = "Idempotency-Key"
REPLAYED = "Idempotent-Replayed"
PATTERN = "^[ -~]{1,255}$"
KEPT_FOR = timedelta(hours=24)
_SWEPT_AT_ONCE = 900


class KeyReused(APIException):
    status_code = 422
    default_code = "idempotency_key_reused"
    default_detail = f"This {HEADER} was used for another path or body. Nothing was changed."


class Attempt:
    """One arrival of a POST that may have arrived before."""

    def __init__(self, request: Request, api_key: ApiKey, course: Course | None) -> None:
        if not re.fullmatch(PATTERN, given := request.headers[HEADER]):
            raise ValidationError({HEADER: "Give 1 to 255 printable ASCII characters."})
        self._answer = StoredAnswer(
            api_key=api_key,
            course=course,
            idempotency_key=_digest(given),
            # Parsed, because a client may space or order its JSON differently when it retries.
            request=_digest([request.get_full_path(), request.data]),
        )

    def run(self, prepare: Callable[[], None], act: Callable[[], Response]) -> Response:
        if (replay := self._replay()) is not None:
            return replay
        try:
            prepare()
            return self._act_and_store(act)
        except Exception:
            # Whatever stopped this attempt may be the work of a twin that has just committed.
            if (replay := self._replay()) is not None:
                return replay
            raise

    @transaction.atomic
    def _act_and_store(self, act: Callable[[], Response]) -> Response:
        answer = self._answer
        answer.save()
        response = act()
        if response.status_code >= 400:  # Nothing happened, so the key may be used again.
            transaction.set_rollback(True)
            return response
        answer.status, answer.location = response.status_code, response.get("Location", "")
        answer.body = JSONRenderer().render(response.data).decode()
        answer.save()
        return response

    def _replay(self) -> Response | None:
        mine = self._answer
        first = StoredAnswer.objects.filter(
            api_key=mine.api_key, idempotency_key=mine.idempotency_key
        ).first()
        if first is None:
            return None
        if first.status is None:
            raise Conflict(
                f"A request with this {HEADER} has taken effect. Its answer was deleted when a "
                "learner of the course was erased.",
                "answer_erased",
            )
        if first.request != mine.request:
            raise KeyReused
        headers = {REPLAYED: "true"} | ({"Location": first.location} if first.location else {})
        return Response(json.loads(first.body or "null"), first.status, headers=headers)


def forget_answers(course: Course) -> None:
    """For an erasure: any answer may quote the learner. The keys stay, so no retry acts again."""
    StoredAnswer.objects.filter(course=course).update(status=None, request="", location="", body="")


def sweep() -> None:
    """Reads first, so that it takes no write lock when there is nothing to delete."""
    old = StoredAnswer.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    while batch := list(old.values_list("pk", flat=True)[:_SWEPT_AT_ONCE]):
        StoredAnswer.objects.filter(pk__in=batch).delete()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
