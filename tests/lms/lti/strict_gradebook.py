"""The simulated LMS's gradebook, with Moodle's or Canvas's rules."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from tests.lms.lti.wire import Answer, Refuse, page_of

AGS = "https://purl.imsglobal.org/spec/lti-ags/scope/"
ITEM_TYPE = "application/vnd.ims.lis.v2.lineitem+json"
ITEMS_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
RESULTS_TYPE = "application/vnd.ims.lis.v2.resultcontainer+json"
SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
ACTIVITY = {"Initialized", "Started", "InProgress", "Submitted", "Completed"}
GRADING = {"FullyGraded", "Pending", "PendingManual", "Failed", "NotReady"}
FILTERS = {"resource_link_id": "resourceLinkId", "resource_id": "resourceId", "tag": "tag"}


@dataclass
class Column:
    context: str
    item: dict
    is_published: bool = True
    scores: list = field(default_factory=list)  # Every message that was accepted, in order.
    grades: dict = field(default_factory=dict)  # By user, out of the column's own maximum.
    attempts: dict = field(default_factory=lambda: defaultdict(list))  # Canvas: when handed in.
    # By user. Canvas keeps every comment, and Moodle only the last message's.
    comments: dict = field(default_factory=lambda: defaultdict(list))
    timestamps: dict = field(default_factory=dict)

    @property
    def url(self):
        return self.item["id"]


class Gradebook:
    def __init__(self, lms):
        self.lms = lms
        self.columns = {}  # By number.
        self.untieable_links = set()  # Deleted ones, and in Canvas any that is no assignment.
        self._made = 0

    def url(self, context="context-1", below=""):
        query = "?type_id=1" if self.lms.flavour == "moodle" else ""
        return f"{self.lms.url}/contexts/{context}/lineitems{below}{query}"

    def add_column(self, context="context-1", **item):
        self._made += 1
        item = {"label": "Column", "scoreMaximum": 100} | item
        column = Column(context, item | {"id": self.url(context, f"/{self._made}")})
        self.columns[self._made] = column
        return column

    def respond(self, request, context, below):
        if self.lms.flavour == "moodle" and request.query.get("type_id") != "1":
            raise Refuse(400, "The query was lost or altered.")
        if not below:
            return (self._list if request.method == "GET" else self._create)(request, context)
        match = re.fullmatch(r"/(\d+)(/scores|/results)?", below)
        column = match and self.columns.get(int(match[1]))
        # Moodle finds a line item by its number alone.
        if not column or (column.context != context and self.lms.flavour != "moodle"):
            raise Refuse(404, "There is no such line item.")
        if (match[2], request.method) == ("/scores", "POST"):
            return self._score(request, column, context)
        if (match[2], request.method) == ("/results", "GET"):
            return self._results(request, column)
        if match[2] or request.method != "GET":
            raise Refuse(405, "Not with this method.")
        self.lms.require(request, AGS + "lineitem", AGS + "lineitem.readonly")
        return Answer(200, column.item, ITEM_TYPE)

    def _list(self, request, context):
        self.lms.require(request, AGS + "lineitem", AGS + "lineitem.readonly")
        if request.headers.get("Accept") != ITEMS_TYPE:
            raise Refuse(406, "Ask for a line item container.")
        wanted = {FILTERS[name]: value for name, value in request.query.items() if name in FILTERS}
        items = [
            column.item
            for column in self.columns.values()
            if column.context == context and wanted.items() <= column.item.items()
        ]
        items, headers = page_of(items, request, self.lms.url, self.lms.page_size)
        return Answer(200, items, ITEMS_TYPE, headers)

    def _create(self, request, context):
        self.lms.require(request, AGS + "lineitem")
        item = _body(request, ITEM_TYPE)
        if not item.get("label") or not _is_number(item.get("scoreMaximum")):
            raise Refuse(400, "A line item needs a label and a maximum.")
        if item.get("resourceLinkId") in self.untieable_links:
            raise Refuse(404 if self.lms.flavour == "canvas" else 403, "No such activity.")
        return Answer(201, self.add_column(context, **item).item, ITEM_TYPE)

    def _results(self, request, column):
        self.lms.require(request, AGS + "result.readonly")
        results = [
            {"userId": user, "resultMaximum": column.item["scoreMaximum"]}
            | ({"resultScore": column.grades[user]} if user in column.grades else {})
            | ({"comment": column.comments[user][-1]} if column.comments[user] else {})
            for user in column.timestamps
            if request.query.get("user_id", user) == user
        ]
        return Answer(200, results, RESULTS_TYPE)

    def _score(self, request, column, context):
        self.lms.require(request, AGS + "score")
        score, is_canvas = _body(request, SCORE_TYPE), self.lms.flavour == "canvas"
        user, given = score.get("userId"), score.get("scoreGiven")
        if score.get("activityProgress") not in ACTIVITY:
            raise Refuse(400, "activityProgress is missing or unknown.")
        if score.get("gradingProgress") not in GRADING:
            raise Refuse(400, "gradingProgress is missing or unknown.")
        if given is not None and not (_is_number(given) and _is_number(score.get("scoreMaximum"))):
            raise Refuse(422 if is_canvas else 400, "A score needs a maximum.")
        if not self._is_student(user, context):
            raise Refuse(422, "The user is not a student.") if is_canvas else Refuse(400, "")
        if is_canvas and not column.is_published:
            raise Refuse(422, "The assignment is unpublished.")
        column.timestamps[user] = self._later(score, column.timestamps.get(user))
        column.scores.append(score)
        if given is not None and score["gradingProgress"] == "FullyGraded":
            column.grades[user] = given / score["scoreMaximum"] * column.item["scoreMaximum"]
        else:
            column.grades.pop(user, None)
        if not is_canvas:
            column.comments[user].clear()
        if score.get("comment"):
            column.comments[user].append(score["comment"])
        if is_canvas and score["activityProgress"] != "Initialized":
            submission = score.get(CANVAS_SUBMISSION, {})
            if submission.get("new_submission", True):
                handed_in = score.get("submission", {}).get("submittedAt")
                when = submission.get("submitted_at") or handed_in or score["timestamp"]
                column.attempts[user].append(datetime.fromisoformat(when))
        return Answer(200, {"resultUrl": column.url} if is_canvas else b"")

    def _is_student(self, user, context):
        return any(
            member["user_id"] == user and any(role.endswith("Learner") for role in member["roles"])
            for member in self.lms.members[context]
        )

    def _later(self, score, last):
        try:
            time = datetime.fromisoformat(score["timestamp"])
        except (KeyError, TypeError, ValueError):
            raise Refuse(400, "The timestamp is not ISO 8601.") from None
        if time.tzinfo is None:
            raise Refuse(400, "The timestamp has no zone.")
        if last and self.lms.flavour == "moodle" and int(time.timestamp()) <= int(last.timestamp()):
            raise Refuse(409, "A score with this or a later timestamp is on record.")
        if last and time < last:
            raise Refuse(400, "The timestamp is before that of the last result.")
        return time


def _body(request, media_type):
    if request.headers.get_content_type() != media_type:
        raise Refuse(415, f"Send {media_type}.")
    return request.json


def _is_number(value):
    return isinstance(value, int | float) and not isinstance(value, bool) and value >= 0
