"""A line item's address may carry a query, which must stay."""

import re
from urllib.parse import urlencode, urlsplit


def below(url: str, name: str) -> str:
    parts = urlsplit(url)
    return parts._replace(path=f"{parts.path.rstrip('/')}/{name}").geturl()


def with_query(url: str, **values: str) -> str:
    parts = urlsplit(url)
    return parts._replace(query="&".join(filter(None, [parts.query, urlencode(values)]))).geturl()


def same_item(first: str, second: str) -> bool:
    """One Canvas answers under several host names."""
    return bool(first and second) and urlsplit(first)[2:4] == urlsplit(second)[2:4]


def is_canvas(line_item: str) -> bool:
    """Its issuer cannot tell, since a school that hosts Canvas itself may change that."""
    return bool(re.search(r"/api/lti/courses/[^/]+/line_items/", line_item))
