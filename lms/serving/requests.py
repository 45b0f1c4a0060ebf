"""What a web process guarantees of every request, whichever server runs it."""

from typing import IO, Any

from django.core.exceptions import BadRequest
from django.core.handlers.wsgi import WSGIHandler
from django.db.backends.base.base import BaseDatabaseWrapper

from lms.serving.rush import rush

# Just after a large import, PostgreSQL may still believe that full tables are empty. The plans
# that it then makes can take many minutes, and a handful of them would use up every thread.
STATEMENT_SECONDS = 30.0


def bound_statements(connection: BaseDatabaseWrapper, **details: Any) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SET statement_timeout = {round(1000 * STATEMENT_SECONDS)}")


class WholeRequests(WSGIHandler):
    """Django would take the first half of a form for all of it, and save half an essay."""

    def __call__(self, environ: Any, start_response: Any) -> Any:
        environ["wsgi.input"] = _Body(environ["wsgi.input"])
        with rush.request():
            return super().__call__(environ, start_response)


class _Body:
    """Django never asks for more than Content-Length promised, so less means a lost client."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.readline = stream.readline

    def read(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            try:
                more = self._stream.read(size - len(data))
            except ConnectionError:
                more = b""
            if not more:
                raise BadRequest("The request was cut short.")
            data += more
        return bytes(data)
