"""The message that sets or clears one grade, and what a refusal of it means."""

from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

from lms.lti.grades.addresses import below, is_canvas, with_query
from lms.lti.models.grades import Column, Grade
from lms.lti.models.platforms import Product
from lms.lti.platforms import scopes
from lms.lti.platforms.calls import PassingFault, Refusal, call

_SCORE = "application/vnd.ims.lis.v1.score+json"
_RESULTS = "application/vnd.ims.lis.v2.resultcontainer+json"
_CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
# By the words of Canvas's refusals. Moodle's have none.
_ADVICE = {
    "unpublished": "The assignment is not published in the LMS. Publish it, then send again.",
    "not a student": "The LMS does not have them as a student of this course.",
    "allowed attempts": "They have no attempt left in the LMS. Allow one, then send again.",
}


def post(column: Column, grade: Grade, subject: str) -> None:
    reply = call(
        column.context.platform,
        "POST",
        below(column.url, "scores"),
        scopes.SCORES,
        headers={"Content-Type": _SCORE, "Accept": "*/*"},
        json=_message(column, grade, subject),
    )
    if "<html" in reply.body[:1000].decode(errors="replace").lower():
        raise PassingFault("The LMS answered with a web page. It may be under maintenance.", reply)


def repeats_do_harm(column: Column) -> bool:
    """Canvas adds an attempt and a comment for each message. The others overwrite."""
    return column.context.platform.product == Product.CANVAS or is_canvas(column.url)


def look_up(column: Column, subject: str) -> dict[str, Any] | None:
    """The LMS's own record, which is empty if nothing has arrived. None if it will not say."""
    if scopes.RESULTS not in column.context.grade_scopes:
        return None
    url = with_query(below(column.url, "results"), user_id=subject)
    try:
        reply = call(
            column.context.platform, "GET", url, scopes.RESULTS, headers={"Accept": _RESULTS}
        )
    except Refusal:
        return None
    if not isinstance(results := reply.json(), list):
        return None
    return results[0] if results and isinstance(results[0], dict) else {}


def is_about_time(refusal: Refusal) -> bool:
    """Moodle answers 409, and Canvas and Open edX 400. A later timestamp will do."""
    names_it = refusal.status == HTTPStatus.BAD_REQUEST and "timestamp" in str(refusal).lower()
    return names_it or refusal.status == HTTPStatus.CONFLICT


def is_about_access(refusal: Refusal) -> bool:
    """Would it be the same for every learner?"""
    return (refusal.status or 0) < HTTPStatus.BAD_REQUEST or refusal.status in (401, 403)


def explain(refusal: Refusal) -> str:
    for words, advice in _ADVICE.items():
        if words in str(refusal).lower():
            return advice
    if refusal.status == HTTPStatus.BAD_REQUEST:
        return f"Check that they are a student of the course in the LMS. {refusal}"
    return str(refusal)


def _message(column: Column, grade: Grade, subject: str) -> dict[str, Any]:
    message: dict[str, Any] = {"userId": subject, "timestamp": _written(grade.stamp)}
    is_canvas = repeats_do_harm(column)
    if is_canvas:
        message[_CANVAS_SUBMISSION] = {
            "new_submission": bool(grade.result) and not grade.has_attempt
        }
    if grade.result is None:  # The one message without a score: it is meant to wipe the grade.
        return message | {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
    message |= {
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
        "scoreGiven": grade.score,
        "scoreMaximum": grade.maximum,
        "submission": {"submittedAt": _written(grade.submitted_at)},
    }
    if is_canvas:  # Its older releases read only this.
        message[_CANVAS_SUBMISSION]["submitted_at"] = _written(grade.submitted_at)
    # Moodle wipes the comment unless it comes again.
    if grade.comment and not (is_canvas and grade.comment == grade.last_comment):
        message["comment"] = grade.comment
    return message


def _written(time: datetime | None) -> str | None:
    return time.astimezone(UTC).isoformat(timespec="milliseconds") if time else None
