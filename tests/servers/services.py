"""PostgreSQL and Redis on loopback, which can be stopped and started again."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg2

from tests.servers.site import free_port, wait_for


class Postgres:
    def __init__(self, folder, settings):
        # Debian keeps the server's programs off PATH.
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self._programs = (debian[-1] if debian else Path(shutil.which("initdb"))).parent
        self._user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._folder, port = folder, free_port()
        self._options = " -c ".join([f"-p {port} -h 127.0.0.1 -k {folder}", *settings])
        self.url = f"postgres://lingauge@127.0.0.1:{port}"
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--auth=trust", "--username=lingauge", "--encoding=UTF8", "--no-sync")

    def start(self):
        log = f"{self._folder}/log"
        self._run("pg_ctl", "--wait", "--log", log, "--options", self._options, "start")

    def crash(self):
        self._run("pg_ctl", "--mode=immediate", "stop")

    def new_database(self):
        name = f"site_{secrets.token_hex(4)}"
        with closing(psycopg2.connect(f"{self.url}/postgres")) as server:
            server.autocommit = True
            server.cursor().execute(f"CREATE DATABASE {name}")
        return f"{self.url}/{name}"

    def _run(self, program, *arguments):
        line = [self._programs / program, "--pgdata", f"{self._folder}/data", *arguments]
        subprocess.run(
            line, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL
        )


class Redis:
    def __init__(self, folder, options):
        self._log, port = Path(folder, "log"), str(free_port())
        self._line = ["redis-server", "--port", port, "--bind", "127.0.0.1", "--dir", folder]
        self._line += ["--logfile", self._log, *options]
        self.url = f"redis://127.0.0.1:{port}/0"

    def start(self):
        self._log.write_text("")
        self._process = subprocess.Popen(self._line)
        wait_for(lambda: "Ready to accept" in self._log.read_text())

    def crash(self):
        self._process.kill()
        self._process.wait()

    @contextmanager
    def silenced(self):
        """The system still accepts connections for it."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)


def running_postgres(*settings):
    """With its defaults, but for settings such as "fsync=off"."""
    return _running(Postgres, settings)


def running_redis(*options):
    return _running(Redis, options)


@contextmanager
def _running(kind, settings):
    with tempfile.TemporaryDirectory() as folder:
        server = kind(folder, settings)
        server.start()
        try:
            yield server
        finally:
            server.crash()
