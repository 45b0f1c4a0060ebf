"""Runs the web server and the workers as child processes, and keeps them running."""

import logging
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Self

from django.conf import settings
from django.db import close_old_connections

from lms import jobs, registry
from lms.reconnecting import OUTAGES

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_SWEEPS = 2
_SECONDS_BETWEEN_HOOKS = 10
_SECONDS_BETWEEN_RESTARTS = 2
# glibc would give each thread a heap of its own, and keep what is freed in each.
_FEW_ARENAS = {"MALLOC_ARENA_MAX": "2"}


class _Child:
    def __init__(self, *arguments: str, shared: tuple[int, ...] = ()) -> None:
        self.arguments, self.shared = arguments, shared
        self.start()

    def start(self) -> None:
        search_path = filter(None, [str(settings.BASE_DIR), os.environ.get("PYTHONPATH")])
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "lms.serving.child", *self.arguments],
            env=_FEW_ARENAS | os.environ | {"PYTHONPATH": os.pathsep.join(search_path)},
            stdin=subprocess.PIPE,  # The child stops when this closes, even if we are killed.
            stdout=sys.stderr,
            pass_fds=self.shared,
            start_new_session=True,  # Ctrl-C reaches us alone, and we stop them.
        )

    def release(self) -> None:
        if self.process.stdin:
            self.process.stdin.close()

    def revive(self) -> None:
        status = self.process.poll()
        if status is not None and time.monotonic() - self.started > _SECONDS_BETWEEN_RESTARTS:
            logger.warning("“%s” ended with status %s. Restarting it.", self.arguments[0], status)
            self.release()
            self.start()


@dataclass
class _Chore:
    """One that fails holds up neither the others nor the site."""

    name: str
    do: Callable[[], object]
    seconds_between: float
    due: float = -float("inf")
    is_failing: bool = False

    def do_if_due(self) -> None:
        if time.monotonic() < self.due:
            return
        try:
            close_old_connections()
            self.do()
        except Exception as error:
            if not self.is_failing:  # An outage is logged once, however long it lasts.
                logger.exception("Could not %s.", self.name)
            self.is_failing = True
            pause = _SECONDS_BETWEEN_HOOKS if isinstance(error, OUTAGES) else self.seconds_between
            self.due = time.monotonic() + min(pause, self.seconds_between)
        else:
            self.is_failing, self.due = False, time.monotonic() + self.seconds_between


def _mend_broker() -> None:
    from lms.celery import mend_embedded_broker

    mend_embedded_broker()


def _sweep_jobs() -> None:
    from lms.celery import waiting_in

    jobs.sweep(waiting_in)


def _hook(hook: registry.Hook) -> Callable[[], object]:
    return lambda: registry.call(hook)


class Site:
    """An interrupt ends the `with` block quietly, and the children with it."""

    def __init__(self) -> None:
        self._children: list[_Child] = []
        self._sockets = ExitStack()
        self._chores = [
            _Chore("mend the broker", _mend_broker, _SECONDS_BETWEEN_SWEEPS),
            _Chore("sweep the jobs", _sweep_jobs, _SECONDS_BETWEEN_SWEEPS),
            _Chore("queue what is due", _hook(registry.Hook.SWEEP), _SECONDS_BETWEEN_HOOKS),
            _Chore("catch up", _hook(registry.Hook.CATCH_UP), jobs.RETRY_AFTER.total_seconds()),
        ]

    def listen(self, host: str, port: int) -> None:
        self.url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._listener = socket.create_server((host, port), family=family, backlog=2048)
        except OSError as error:
            raise OSError(f"Cannot listen at {self.url}: {error.strerror}.") from error
        self._sockets.enter_context(self._listener)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> bool:
        for child in self._children:
            child.release()
        with suppress(KeyboardInterrupt):
            for child in self._children:
                child.process.wait()
        self._sockets.close()
        return kind is KeyboardInterrupt

    def start_workers(self) -> None:
        self._do_chores()
        self._children += [_Child("worker", name) for name in registry.WORKERS]

    def start_web(self) -> None:
        """Returns once the web server has loaded the site."""
        listener, (ready, tell_ready) = self._listener.fileno(), os.pipe()
        web = _Child("web", str(listener), str(tell_ready), shared=(listener, tell_ready))
        self._children.append(web)
        os.close(tell_ready)
        with os.fdopen(ready, "rb") as pipe:
            if not pipe.read(1):
                raise OSError("The web server could not start. Its messages are above.")
        web.arguments, web.shared = ("web", str(listener)), (listener,)

    def supervise(self, until: Callable[[], bool] = lambda: False) -> None:
        while not until():
            for child in self._children:
                child.revive()
            self._do_chores()
            time.sleep(0.25)

    def _do_chores(self) -> None:
        for chore in self._chores:
            chore.do_if_due()
