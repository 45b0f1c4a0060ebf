"""The schema's examples, which are made up."""

from collections.abc import Callable
from typing import Any, TypeVar

from drf_spectacular.drainage import get_override
from drf_spectacular.utils import OpenApiExample, extend_schema_serializer

from lms.api import examples

_Serializer = TypeVar("_Serializer", bound=type)


def sent(value: dict[str, Any]) -> Callable[[_Serializer], _Serializer]:
    return _adding(examples.sent(value))


def answered(value: dict[str, Any]) -> Callable[[_Serializer], _Serializer]:
    return _adding(examples.answered(value))


def _adding(example: OpenApiExample) -> Callable[[Any], Any]:
    def add(serializer: Any) -> Any:
        others = [e for e in get_override(serializer, "examples", []) if e.name != example.name]
        return extend_schema_serializer(examples=[*others, example])(serializer)

    return add


EARLIER, NOW, LATER = "2026-03-02T08:00:00Z", "2026-03-06T14:30:00Z", "2026-03-16T16:00:00Z"

NEW_SCALE = {"slug": "out-of-20", "title": "Out of 20", "minimum": 0, "maximum": 20}
SCALE: dict[str, Any] = NEW_SCALE | {
    "step": 1,
    "labels": [],
    "criteria": ["Grammar"],
    "descriptions": {"Grammar": "Your sentences are well formed."},
    "updated_at": EARLIER,
}

NEW_ASSIGNMENT = {
    "slug": "a-journey",
    "title": "A journey",
    "prompt": "Describe a journey that you remember well.",
    "scale": "out-of-20",
    "max_words": 250,
    "due_at": "2026-03-09T16:00:00Z",
}
ASSIGNMENT = NEW_ASSIGNMENT | {
    "language": "en",
    "is_written_here": False,
    "min_words": None,
    "opens_at": None,
    "accepts_late": True,
    "marked_by_hand": False,
    "note": "",
    "created_at": EARLIER,
    "updated_at": EARLIER,
}
GROUP_DATES = {"group": 3, "opens_at": None, "due_at": LATER, "updated_at": EARLIER}
EXTENSION = {"learner": "u17", "due_at": LATER, "updated_at": NOW}

NEW_VERSION = {"text": "Last summer I went to the sea by train.", "handed_in_at": NOW}
VERSION = NEW_VERSION | {"version": 1, "word_count": 9, "file_name": ""}
NEW_ESSAY = {"assignment": "a-journey", "learner": "u17"} | NEW_VERSION
MARK = {"mark": 14, "comment": "Well told."}

_GRADE = {"mark": 14, "score": 13.2, "low": 11.1, "high": 15.3} | dict.fromkeys(
    ["mark_label", "score_label", "low_label", "high_label"]
)
_SUMMARY = _GRADE | {
    "model_version": 2,
    "criteria": [{"name": "Grammar"} | _GRADE],
    "flags": [],
    "standing": None,
    "priority": None,
    "pending": False,
}
_VERDICT = MARK | {"criteria": {"Grammar": 14}, "model_version": None}
_RELEASE = _VERDICT | {"released_at": LATER}
ESSAY: dict[str, Any] = {
    "id": 41,
    **NEW_ESSAY,
    "word_count": 9,
    "created_at": NOW,
    "updated_at": LATER,
    "version": 1,
    "is_late": False,
    "comment": MARK["comment"],
    "release": _RELEASE,
    "reasons": [],
    "coherence": None,
    **_SUMMARY,
}
RANKING = {
    "results": [{"essay": 41, "learner": "u17", "rank": 1, "ranked_by": "mark"} | _SUMMARY],
    "next": None,
    "mark_next": None,
    "note": "",
    "warnings": [],
}
OUTCOME = {
    "essay": 41,
    "learner": "u17",
    "stage": "marked",
    "offer": _VERDICT,
    "token": "41-5d1c0b7a93e2",
    "updated_at": LATER,
}
ENTRY = {
    "assignment": "a-journey",
    "learner": "u17",
    "essay": 41,
    "release": _RELEASE,
    "mark_label": None,
    "updated_at": LATER,
}
