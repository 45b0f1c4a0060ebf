from tests.comprehension.reading.conftest import text  # noqa: F401
from tests.comprehension.texts.conftest import aligner, encoder  # noqa: F401

API = "/api/v1/courses/german"


def listed(api, path, **query):
    """Every page of a list."""
    reply = api.get(path if path.startswith("/") else f"{API}/{path}", query)
    assert reply.status_code == 200, reply.text
    page = reply.json()
    rows = page["results"]
    while page["next"]:
        page = api.get(page["next"]).json()
        rows += page["results"]
    return rows


def ids(api, path, **query):
    return [row["id"] for row in listed(api, path, **query)]
