"""Limits how much one request may send to a page, and how often one person may send.

The API and signing in have throttles of their own.
"""

import threading
import time
from collections import Counter
from typing import Any

from django.conf import settings
from django.core.files.uploadhandler import FileUploadHandler, SkipFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from lms.models import Course

# Well past the largest file of each, so that a file a little too large is refused by its own form.
MOST_BYTES = 50 * 2**20
MOST_BYTES_FROM_A_TEACHER = 250 * 2**20
_POSTS_AN_UPLOAD = 20
_MULTIPART = "multipart/form-data"


class _Tally:
    """This process's counts for this minute of the clock. Sharing them would cost a write each."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._minute = 0
        self._counts: Counter[object] = Counter()

    def count(self, what: object, minute: int) -> int:
        with self._lock:
            if minute != self._minute:
                self._minute, self._counts = minute, Counter()
            self._counts[what] += 1
            return self._counts[what]


class _DropFiles(FileUploadHandler):
    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        raise SkipFile

    def file_complete(self, file_size: int) -> None:
        """An empty file has no chunk, and is not kept either."""


class RequestLimits(MiddlewareMixin):
    """Its place is after authentication, and before any middleware that reads the body."""

    def __init__(self, respond: Any) -> None:
        super().__init__(respond)
        self._tally = _Tally()

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if not _is_post_to_a_page(request):
            return None
        if _length_of(request) > (most := _most_bytes(request)):
            why = f"At most {most / 2**20:g} MB can be sent at once."
            return _refusal(request, 413, "That is too large", why, "Go back, and send less.")
        if request.content_type == _MULTIPART and not request.user.is_authenticated:
            request.upload_handlers = [_DropFiles()]  # What they typed can still be handed back.
        return None

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        rate = settings.POSTS_PER_MINUTE
        if not (rate and _is_post_to_a_page(request) and request.user.is_authenticated):
            return None
        is_upload = request.content_type == _MULTIPART and bool(request.FILES)
        what, most = ("files", max(1, rate // _POSTS_AN_UPLOAD)) if is_upload else ("changes", rate)
        minute, second = divmod(int(time.time()), 60)
        if self._tally.count((request.user.pk, what), minute) <= most:
            return None
        why = f"One person may send at most {most:,} {what} a minute."
        response = _refusal(request, 429, "That was too quick", why, "Go back, and try again soon.")
        response["Retry-After"] = 60 - second
        return response


def _is_post_to_a_page(request: HttpRequest) -> bool:
    return request.method == "POST" and not request.path_info.startswith("/api/")


def _length_of(request: HttpRequest) -> int:
    """Django reads no more than is declared."""
    try:
        return int(request.META.get("CONTENT_LENGTH", ""))
    except ValueError:
        return 0


def _most_bytes(request: HttpRequest) -> int:
    if request.content_type != _MULTIPART:
        return settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    may_need_more = _length_of(request) > MOST_BYTES and request.user.is_authenticated
    if may_need_more and Course.objects.taught_by(request.user).exists():
        return MOST_BYTES_FROM_A_TEACHER
    return MOST_BYTES


def _refusal(request: HttpRequest, status: int, title: str, why: str, advice: str) -> HttpResponse:
    context = {"title": title, "why": why, "advice": advice}
    return render(request, "lms/over_limit.html", context, status=status)
