"""What a log line or a job's error may say.

An exception's message often quotes the value that caused it: a guess, an essay, a whole row. So
only its kind and its place are told, unless it is of a kind that speaks of the machine or the code.
"""

import logging
import re
import traceback
from copy import copy
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.core.exceptions import DisallowedHost, ImproperlyConfigured
from django.db import InterfaceError, OperationalError
from django.urls import Resolver404, resolve

_QUOTE_NO_DATA = (
    ArithmeticError,
    AttributeError,
    DisallowedHost,
    ImportError,
    ImproperlyConfigured,
    InterfaceError,
    MemoryError,
    NameError,
    OperationalError,  # Its first line, that is. The next may show a row.
    OSError,
)
_SECRETS = [
    (re.compile(pattern), mask)
    for pattern, mask in [
        (r"(?<=://)[^\s/]*@", "***@"),
        (r"(?<=[\w/])\?[^\s'\"]+", "?***"),
        (r"/join/[\w-]+", "/join/***"),
        (r"\blg_[\w-]{20,}", "lg_***"),
        (r"\beyJ[\w-]+\.[\w.-]+", "***"),  # A JSON web token.
        (r"(?s)^(Invalid request from ip=\S*: [\w -]*).*", r"\1"),  # Gunicorn quotes the bytes.
    ]
]
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def describe(error: BaseException) -> str:
    """In one line, such as “KeyError in scoring.py, line 12”."""
    kind = type(error).__name__
    # The broker's libraries have an OperationalError too, and errors of their own for the network.
    is_brokers = type(error).__module__.startswith(("kombu.", "redis."))
    if is_brokers or isinstance(error, _QUOTE_NO_DATA):
        return without_secrets(": ".join([kind, *str(error).splitlines()[:1]]))
    details = getattr(error.__cause__, "diag", None)  # PostgreSQL's.
    if constraint := getattr(details, "constraint_name", None):
        return f"{kind}: {constraint}"
    if frames := traceback.extract_tb(error.__traceback__, limit=-1):
        return f"{kind} in {Path(frames[0].filename).name}, line {frames[0].lineno}"
    return kind


def without_secrets(text: str) -> str:
    for pattern, mask in _SECRETS:
        text = pattern.sub(mask, text)
    return text


class DiscreetFormatter(logging.Formatter):
    """Every line goes through it, those of Django, gunicorn and Celery too."""

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        time = datetime.fromtimestamp(record.created, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        message = without_secrets(_CONTROLS.sub(" ", _message(record, error))).strip()
        line = f"{time} {record.levelname} {record.name}[{record.process}] {message}"
        if error is None:
            return line
        # An outage would bury the log in tracebacks that all say the same.
        if getattr(record, "status_code", 500) != 500 or isinstance(error, OperationalError):
            return f"{line} ({describe(error)})"
        return "\n".join([line, *_tracebacks(error)])


def _message(record: logging.LogRecord, error: BaseException | None) -> str:
    request: Any = getattr(record, "request", None)
    if hasattr(request, "path_info"):
        return f"{getattr(record, 'status_code', '')} {request.method} {_route(request.path_info)}"
    record = copy(record)
    record.msg = _described(record.msg)
    if isinstance(record.args, tuple):
        record.args = tuple(map(_described, record.args))
    elif record.args and "exc" in record.args:  # Celery has already turned it into text.
        record.args = {**record.args, "exc": _described(error)}
    return record.getMessage()


def _described(value: object) -> object:
    return describe(value) if isinstance(value, BaseException) else value


def _route(path: str) -> str:
    """The path itself may hold a token, or a learner's ID."""
    try:
        return f"/{resolve(path).route}"
    except Resolver404:
        return "(no such page)"


def _tracebacks(last: BaseException) -> list[str]:
    chain, error = [last], last
    while (cause := _cause(error)) and cause not in chain:
        chain.append(error := cause)
    return [
        "".join(["Traceback:\n", *traceback.format_tb(each.__traceback__), describe(each)])
        for each in reversed(chain)
    ]


def _cause(error: BaseException) -> BaseException | None:
    return error.__cause__ if error.__suppress_context__ else error.__context__
