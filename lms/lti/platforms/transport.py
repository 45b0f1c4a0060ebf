"""One HTTP exchange, bounded in time and size. The caller has checked the host."""

import socket
import threading
import time
from contextlib import suppress
from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter

from lms.lti.platforms.addresses import origin_of
from lms.lti.platforms.replies import PassingFault, Refusal, Reply, checked

USER_AGENT = "Lingauge (LTI 1.3 tool)"
SECONDS = 20.0
MOST_BYTES = 10 * 2**20
_MOST_REDIRECTS = 3
_REDIRECTS = {301, 302, 303, 307, 308}
_TOO_SLOW = "The LMS took too long to answer."


def deadline_in(seconds: float | None = None) -> float:
    return time.monotonic() + (seconds or SECONDS)


def send(
    method: str, url: str, *, deadline: float, most_bytes: int = MOST_BYTES, **options: Any
) -> Reply:
    """A successful reply. Only a GET follows a redirect, and only on the same host."""
    for _ in range(1 + _MOST_REDIRECTS):
        reply = _exchange(method, url, deadline, most_bytes, **options)
        target = reply.resolve(reply.headers.get("Location", ""))
        if method != "GET" or reply.status not in _REDIRECTS or origin_of(target) != origin_of(url):
            break
        url, options = target, options | {"params": None}
    return checked(reply)


def _exchange(
    method: str,
    url: str,
    deadline: float,
    most_bytes: int,
    headers: dict[str, str] | None = None,
    **options: Any,
) -> Reply:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise PassingFault(_TOO_SLOW)
    try:
        with _Session(deadline) as session:
            response = session.request(
                method,
                url,
                headers={"User-Agent": USER_AGENT, "Accept": "application/json"} | (headers or {}),
                auth=lambda request: request,  # Otherwise ~/.netrc would replace the token.
                timeout=seconds,
                allow_redirects=False,
                stream=True,
                **options,
            )
            with response:
                body = _read(response, most_bytes)
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        # The library's own message holds the whole address, whose query may be secret.
        if time.monotonic() >= deadline:
            raise PassingFault(_TOO_SLOW) from None
        if isinstance(error, requests.exceptions.SSLError):
            raise PassingFault(
                f"No trusted connection could be made to {origin_of(url)}."
            ) from None
        raise PassingFault(f"{origin_of(url)} could not be reached, or broke off.") from None
    if time.monotonic() >= deadline:  # A body that was cut off may look whole.
        raise PassingFault(_TOO_SLOW)
    return Reply(url, response.status_code, response.headers, body)


def _read(response: requests.Response, most_bytes: int) -> bytes:
    body = bytearray()
    for chunk in response.iter_content(2**16):  # Counted after decompression.
        body += chunk
        if len(body) > most_bytes:
            raise Refusal(f"The LMS's answer is larger than {most_bytes:,} bytes.")
    return bytes(body)


class _Session(requests.Session):
    def __init__(self, deadline: float) -> None:
        super().__init__()
        for scheme in ("http://", "https://"):
            self.mount(scheme, _HangingUp(deadline))

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Even when it follows no redirect, requests would read that reply's body without bound."""


class _HangingUp(HTTPAdapter):
    """Ends its connection at the deadline. A timeout alone starts again with each byte."""

    def __init__(self, deadline: float) -> None:
        super().__init__()
        self.deadline = deadline
        self.timers: list[threading.Timer] = []

    def get_connection_with_tls_context(self, *args: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **options)
        watch = self._watch

        class Watched(pool.ConnectionCls):
            def connect(self) -> None:
                super().connect()
                watch(self.sock)

        pool.ConnectionCls = Watched
        return pool

    def close(self) -> None:
        for timer in self.timers:
            timer.cancel()
        super().close()

    def _watch(self, connection: socket.socket) -> None:
        def hang_up() -> None:
            with suppress(OSError):  # Beneath TLS, whose state belongs to the reading thread.
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

        timer = threading.Timer(self.deadline - time.monotonic(), hang_up)
        timer.daemon = True
        timer.start()
        self.timers.append(timer)
