"""One process of `serve`: `web LISTENER [READY]`, which are descriptors, or `worker NAME`."""

import logging
import os
import signal
import sys
import threading
import time
import warnings
from pathlib import Path
from typing import Any

from gunicorn.app.base import BaseApplication

from lms.cli import use_settings
from lms.serving.collector import settle_collector
from lms.serving.rush import THREADS

logger = logging.getLogger(__name__)

# A job that is cut off runs again, so stopping need not wait for it.
_GRACE_SECONDS = 4


class _WebServer(BaseApplication):
    def __init__(self, listener: str, ready: str | None = None) -> None:
        self.listener, self.ready = listener, ready
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.listener}",
            "workers": int(os.environ.get("WEB_CONCURRENCY", 2)),
            "threads": THREADS,
            "preload_app": True,
            "graceful_timeout": _GRACE_SECONDS - 1,
            "loglevel": "warning",
            "control_socket_disable": True,
            "when_ready": self._tell_ready,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from django.urls import reverse

        from lms import celery, registry  # noqa: F401  Or the first job would stall requests.
        from lms.wsgi import application

        reverse("home")  # Imports every view, once for all the processes that fork from this one.
        try:
            registry.call(registry.Hook.WARM_UP)
        except OSError as error:  # The rest of the site works, and first use tries again.
            logger.warning("%s", error)
        settle_collector()
        return application

    def _tell_ready(self, arbiter: object) -> None:
        if self.ready:
            with os.fdopen(int(self.ready), "wb") as pipe:
                pipe.write(b"1")


def _yield_to_pages() -> None:
    """Jobs can keep every core busy for minutes, and pages come first."""
    niceness = os.nice(int(os.environ.get("LINGAUGE_WORKER_NICENESS") or 10))
    if os.getsid(0) != os.getpid():
        return
    # Linux may share the cores among sessions first, and each child is one.
    for _ in range(10):
        try:
            Path("/proc/self/autogroup").write_text(str(niceness))
        except BlockingIOError:  # It takes one such change in a tenth of a second.
            time.sleep(0.15)
        except OSError:
            return
        else:
            return


def _work(name: str) -> None:
    from lms.celery import app
    from lms.registry import WORKERS

    if name != "lms":
        _yield_to_pages()
    queues = ",".join(WORKERS[name])
    # The solo pool forks nothing: a fork after OpenMP has run would hang.
    options = ["--pool=solo", f"--queues={queues}", f"--hostname={name}@%h", "--loglevel=WARNING"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # In a container all is root. The danger that it warns of is pickle, which is not accepted.
    warnings.filterwarnings("ignore", "You.re running the worker with superuser")
    app.worker_main(["--quiet", "worker", *options, *alone])


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    try:
        from lms import jobs

        jobs.release()
    finally:
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    use_settings()
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    role, *arguments = sys.argv[1:]
    if role == "web":
        _WebServer(*arguments).run()
    else:
        _work(*arguments)
