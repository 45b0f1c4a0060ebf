"""A loopback HTTP server for tests, which hands each request to a function."""

import json
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))


@dataclass
class Answer:
    status: int = 200
    body: object = b""  # Bytes, or anything to send as JSON.
    media_type: str = "application/json"
    headers: dict = field(default_factory=dict)
    raw: Iterable[bytes] | None = None  # Sent instead, piece by piece. Empty: just hang up.

    def pieces(self):
        if self.raw is not None:
            return self.raw
        body = self.body if isinstance(self.body, bytes) else json.dumps(self.body).encode()
        headers = {"Content-Type": self.media_type, "Content-Length": len(body)} | self.headers
        lines = [f"HTTP/1.0 {self.status} -", *(f"{k}: {v}" for k, v in headers.items()), "", ""]
        return ["\r\n".join(lines).encode() + body]


class Refuse(Exception):
    def __init__(self, status, reason):
        self.answer = Answer(status, {"error": reason})


def page_of(rows, request, base_url, size):
    """One page, and its headers. The cursor has capitals, which a careless client would lose."""
    size = min(size, int(request.query.get("limit", size)))
    cursor = request.query.get("page", "From:0")
    if not cursor.startswith("From:"):
        raise Refuse(400, "The page's address was altered.")
    start = int(cursor.removeprefix("From:"))

    def link(position, relation):
        query = urlencode(request.query | {"page": f"From:{position}"})
        return f'<{base_url}{request.path}?{query}>; rel="{relation}"'

    links = [link(start, "current"), link(0, "first")]
    if start + size < len(rows):
        links.insert(1, link(start + size, "next"))
    return rows[start : start + size], {"Link": ",".join(links)}


class Server:
    def __init__(self, respond, tls=None):
        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                query = dict(parse_qsl(url.query))
                try:
                    answer = respond(Request(self.command, url.path, query, self.headers, body))
                except Refuse as refusal:
                    answer = refusal.answer
                with suppress(OSError):  # The client may have given up.
                    for piece in answer.pieces():
                        self.wfile.write(piece)

            do_GET = do_POST = do_PUT = do_DELETE = answer

            def log_message(self, *args):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()
