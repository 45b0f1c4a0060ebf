"""Finds an activity's column in the LMS, and makes one only if there is none."""

import math
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.utils.text import Truncator

from lms.lti.grades import outbox
from lms.lti.grades.addresses import same_item, with_query
from lms.lti.models.grades import Column
from lms.lti.models.platforms import LONGEST_URL
from lms.lti.platforms import scopes
from lms.lti.platforms.addresses import origin_of
from lms.lti.platforms.calls import Refusal, call
from lms.results import ResultSource

_ITEM = "application/vnd.ims.lis.v2.lineitem+json"
_LIST = "application/vnd.ims.lis.v2.lineitemcontainer+json"
_MOST_PAGES = 10
_LONGEST_LABEL = 100  # In Open edX.
_NO_COLUMN = (
    "The gradebook has no column for this, and the LMS does not let Lingauge add one. "
    "Make the link a graded activity there, and open it once."
)


def describe(column: Column, source: ResultSource) -> dict[str, Any]:
    return {
        "label": Truncator(source.title).chars(_LONGEST_LABEL),
        # Open edX takes only whole numbers. Each score is rescaled from its own maximum.
        "scoreMaximum": math.ceil(source.maximum or 1),
        "resourceId": _resource_id(column),
        "tag": column.kind,
    }


def locate(column: Column) -> None:
    column.refresh_from_db(fields=["url"])
    url = _from_links(column, column.url) or next(iter(_listed(column)), "") or _create(column)
    if Column.objects.filter(pk=column.pk, url=column.url).exists():  # Or a teacher chose anew.
        outbox.move(column, url, is_located=True)


def replace(column: Column) -> bool:
    """After a 404. False if the line item is still there, so that something else was not found."""
    gone = column.url
    listed = _listed(column)  # If the whole course is gone, this fails before anything changes.
    if any(same_item(url, gone) for url in listed) or _answers(column):
        return False
    for link in column.links:
        if same_item(link.line_item_url, gone):
            column.links.filter(pk=link.pk).update(line_item_url="")
    url = _from_links(column) or next(iter(listed), "") or _create(column)
    outbox.move(column, url, is_located=True)
    return True


def _resource_id(column: Column) -> str:
    return f"lingauge-{column.kind}-{column.activity_id}"


def _link_id(column: Column) -> str:
    """The link opened last is the least likely to have been deleted."""
    own = list(column.links.values_list("external_id", flat=True))
    return column.resource_link if column.resource_link in own or not own else own[-1]


def _from_links(column: Column, chosen: str = "") -> str:
    given = list(filter(None, [chosen, *column.links.values_list("line_item_url", flat=True)]))
    if given and column.context.platform.is_moodle:
        # Moodle signs a `lineitem_url` that a teacher typed as a custom parameter, and takes
        # scores for it even if it is another course's. Its list has only this course's own.
        own = {urlsplit(url).path: url for url in map(_address, _items(column))}
        given = [own[path] for url in given if (path := urlsplit(url).path) in own]
    return next(iter(given), "")


def _reading_scope(column: Column) -> str:
    wanted = (scopes.LINE_ITEMS, scopes.READ_LINE_ITEMS)
    return next((scope for scope in wanted if scope in column.context.grade_scopes), "")


def _answers(column: Column) -> bool:
    if not (scope := _reading_scope(column)):
        return False
    try:
        call(column.context.platform, "GET", column.url, scope, headers={"Accept": _ITEM})
    except Refusal:
        return False
    return True


def _items(column: Column, **query: str) -> Iterator[dict[str, Any]]:
    if not (scope := _reading_scope(column)) or not column.list_url:
        return
    url = with_query(column.list_url, **query)
    for _ in range(_MOST_PAGES):
        reply = call(column.context.platform, "GET", url, scope, headers={"Accept": _LIST})
        if not isinstance(items := reply.json(), list):
            raise Refusal("The LMS's list of columns could not be read.")
        yield from (each for each in items if isinstance(each, dict))
        if not (url := reply.next_url):
            return


def _listed(column: Column) -> list[str]:
    """By link too, since a column that a teacher made, or that was copied, lacks our ID."""
    searches = [
        ("resource_link_id", "resourceLinkId", _link_id(column)),
        ("resource_id", "resourceId", _resource_id(column)),
    ]
    found: list[str] = []
    for parameter, field, value in searches:
        # An LMS that ignored the filter must not lead us to another activity's column.
        items = _items(column, **{parameter: value})
        found += [_address(each) for each in items if each.get(field) == value]
    # A link that now opens another activity keeps the line item that we made for this one.
    others = column.context.links.exclude(pk__in=column.links.values("pk"))
    taken = others.values_list("line_item_url", flat=True)
    return [url for url in found if not any(same_item(url, other) for other in taken)]


def _create(column: Column) -> str:
    source = column.source()
    if not (source and column.list_url and scopes.LINE_ITEMS in column.context.grade_scopes):
        raise Refusal(_NO_COLUMN)

    def post(item: dict[str, Any]) -> str:
        platform, headers = column.context.platform, {"Content-Type": _ITEM, "Accept": _ITEM}
        made = call(
            platform, "POST", column.list_url, scopes.LINE_ITEMS, headers=headers, json=item
        )
        return _address(made.json())

    try:
        return post(describe(column, source) | {"resourceLinkId": _link_id(column)})
    except Refusal as refusal:
        # Canvas ties a column only to an assignment, and nobody ties one to a deleted link.
        if refusal.status not in (400, 403, 404, 412, 422):
            raise
    return post(describe(column, source))


def _address(item: Any) -> str:
    url = item.get("id") if isinstance(item, dict) else None
    if (
        not isinstance(url, str)
        or not url.isprintable()
        or not origin_of(url)
        or len(url) > LONGEST_URL
    ):
        raise Refusal("The LMS gave no usable address for the column.")
    return url
