import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.request import Request, urlopen

from django.conf import settings


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=300, pause=0.2):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(pause)
    return result


class Installation:
    """Lingauge as its operator runs it: through commands, in a home of its own."""

    def __init__(self, home, **environment):
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._line = [sys.executable, settings.BASE_DIR / "manage.py"]
        self._environment = os.environ | environment
        self._environment |= {"LINGAUGE_HOME": str(home), "DJANGO_SETTINGS_MODULE": "lms.settings"}

    def run(self, *arguments):
        return subprocess.run(
            [*self._line, *arguments], env=self._environment, capture_output=True, text=True
        )

    @contextmanager
    def serving(self, command, *options):
        log = self.home / "log"
        line = [*self._line, command, f"--port={self.port}", *options]
        self.home.mkdir(exist_ok=True)
        with (
            log.open("w") as output,
            subprocess.Popen(line, env=self._environment, stdout=output, stderr=output) as process,
        ):
            try:
                wait_for(lambda: "is ready" in log.read_text() or process.poll() is not None)
                assert process.poll() is None, log.read_text()
                self.banner = log.read_text()
                yield process
            finally:
                process.terminate()

    def api(self, key, path, body=None):
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        data = body and json.dumps(body).encode()
        with urlopen(Request(f"{self.url}/api/v1/{path}", data, headers), timeout=60) as reply:
            return json.load(reply)
