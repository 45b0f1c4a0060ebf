import gzip

import pytest
from django.conf import settings

SHEET = "/static/lms/site.css"
CONTENT = (settings.BASE_DIR / "lms" / SHEET.lstrip("/")).read_bytes()
pytestmark = pytest.mark.django_db  # Closing a response looks at the connection.


def test_a_browser_gets_a_stylesheet_compressed_and_then_keeps_it(client):
    browser = {"accept-encoding": "gzip, deflate, br"}
    reply = client.get(SHEET, headers=browser)
    assert gzip.decompress(reply.content) == CONTENT
    assert reply["Content-Encoding"] == "gzip"
    assert int(reply["Content-Length"]) == len(reply.content) < len(CONTENT) / 2
    assert reply["Content-Type"].startswith("text/css")
    assert reply["Vary"] == "Accept-Encoding"
    assert client.get(SHEET, headers=browser | {"if-none-match": reply["ETag"]}).status_code == 304


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({}, CONTENT),
        ({"accept-encoding": "gzip;q=0, identity"}, CONTENT),
        ({"accept-encoding": "gzip", "range": "bytes=0-9"}, CONTENT[:10]),
    ],
    ids=["silent", "refusing", "part"],
)
def test_other_clients_get_it_as_it_is(client, headers, expected):
    reply = client.get(SHEET, headers=headers)
    assert "Content-Encoding" not in reply
    assert reply.getvalue() == expected
