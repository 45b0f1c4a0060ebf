"""A running site on each set-up, and the ways to break it."""

import os
import re
import secrets
import signal
import sqlite3
import subprocess
from contextlib import ExitStack, closing, contextmanager, suppress

import psycopg2
import requests
from celery import Celery
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from lms.home import DATABASE_FILE
from tests.releases import RELEASES, unpacked
from tests.servers.site import Installation, wait_for

PATIENCE = 120  # Seconds. Only a drill that is going to fail waits that long.
PASSWORD = "a drill's password"


class Site(ExitStack):
    """`hosts[0]` has the workers. Requests go to `hosts[-1]`, unless they name another."""

    def open(self):
        made = self.hosts[0].run("create_api_key", "LMS", "--course=demo")
        assert made.returncode == 0, made.stderr
        self.key = made.stdout.strip()
        password = PBKDF2PasswordHasher().encode(PASSWORD, "salt", iterations=1)
        self.sql(f"UPDATE auth_user SET password = '{password}'")
        # Or else every round played would give the language model work.
        self.sql("UPDATE lms_modelversion SET preset = 'paper'")
        self.serve()
        return self

    def serve(self):
        self.supervisors = [
            self.enter_context(host.serving("serve", *(["--only=web"] if number else [])))
            for number, host in enumerate(self.hosts)
        ]

    def url(self, path):
        return f"{self.hosts[-1].url}/api/v1/courses/demo/{path}"

    def call(self, method, path, body=None, **headers):
        headers["Authorization"] = f"Bearer {self.key}"
        return requests.request(
            method, self.url(path), json=body, headers=headers, timeout=PATIENCE
        )

    def api(self, path, body=None, method=None):
        reply = self.call(method or ("GET" if body is None else "POST"), path, body)
        assert reply.ok, reply.text
        return reply.json()

    def signed_in(self, name):
        browser = requests.Session()
        form = browser.get(self.hosts[-1].url)
        fields = hidden_fields(form) | {"username": name, "password": PASSWORD}
        assert browser.post(form.url, fields, allow_redirects=False).is_redirect
        return browser

    def sql(self, statement):
        with closing(self.connect()) as database, database, closing(database.cursor()) as cursor:
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def value(self, query):
        return (self.sql(query) or [[None]])[0][0]

    def settle(self):
        """Every job ends, and none fails."""
        active = "SELECT count(*) FROM lms_job WHERE state IN ('queued', 'running')"
        wait_for(lambda: not self.value(active), PATIENCE)
        assert self.sql("SELECT kind, error FROM lms_job WHERE state = 'failed'") == []

    def freeze_worker_in(self, start):
        """Stops the worker in the middle of the job that `start` queues. Gives both IDs."""
        for _ in range(10):  # The job may be over before the signal arrives.
            job = start()
            under_way = "stage != '' OR finished_at IS NOT NULL"
            begun = f"SELECT worker FROM lms_job WHERE id = {job} AND ({under_way})"
            worker = int(wait_for(lambda q=begun: self.value(q), PATIENCE, pause=0.01).split()[-1])
            self.callback(thaw, worker)
            _freeze(worker)
            if self.is_computing(job):
                return job, worker
            thaw(worker)
            self.settle()
        raise AssertionError("The job was never caught running.")

    def kill_web_server(self):
        [master] = _processes("--parent", self.supervisors[-1].pid, "--full", "child web")
        os.killpg(master, signal.SIGKILL)

    def deliver(self, job, queue):
        with Celery(broker=self.broker_url, set_as_current=False, fixups=[]) as app:
            app.send_task("run_job", [job], queue=queue)


class Embedded(Site):
    def __init__(self, folder):
        super().__init__()
        self.hosts = [Installation(folder)]
        self._database = unpacked(RELEASES[-1], folder).rename(folder / DATABASE_FILE)
        self._broker = folder / "broker.sqlite3"
        self.broker_url = f"sqla+sqlite:///{self._broker}"

    def connect(self):
        return sqlite3.connect(self._database, timeout=PATIENCE)

    def is_computing(self, job):
        state = f"SELECT state FROM lms_job WHERE id = {job}"
        return self._is_writable() and self.value(state) == "running"

    def _is_writable(self):
        """Not if a process was stopped with the lock in its hand."""
        try:
            with closing(sqlite3.connect(self._database, timeout=2)) as database:
                database.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return False
        return True

    @contextmanager
    def database_down(self):
        """SQLite lives in the site's processes, so they all die, as in a power cut."""
        [supervisor] = self.supervisors
        _freeze(supervisor.pid)  # Or it would revive the first to go.
        for child in _processes("--parent", supervisor.pid):
            os.killpg(child, signal.SIGKILL)
        supervisor.kill()
        yield
        # After a reboot only the heartbeat tells that a worker has gone. This saves the wait.
        self.sql("UPDATE lms_job SET heartbeat_at = '2000-01-01', worker = ''")
        self.serve()

    def messages(self):
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._broker)) as broker:
            return broker.execute("SELECT count(*) FROM kombu_message WHERE visible").fetchone()[0]

    def flush_broker(self):
        self._broker.unlink()

    @contextmanager
    def broker_down(self):
        [supervisor] = self.supervisors
        try:
            _freeze(supervisor.pid)  # Or it would mend the file before anyone met it.
            while not self._is_writable():
                thaw(supervisor.pid)
                _freeze(supervisor.pid)
            self._broker.write_bytes(b"damaged" * 1000)
            yield
        finally:
            thaw(supervisor.pid)

    @contextmanager
    def broker_silent(self):
        with closing(sqlite3.connect(self._broker, timeout=PATIENCE)) as broker:
            broker.execute("BEGIN EXCLUSIVE")
            yield


class OnServers(Site):
    def __init__(self, folder, postgres, redis):
        super().__init__()
        self._postgres, self._redis = postgres, redis
        self._database, self.broker_url = postgres.new_database(), redis.url
        shared = {
            "DATABASE_URL": self._database,
            "CELERY_BROKER_URL": redis.url,
            "SECRET_KEY": secrets.token_urlsafe(50),
        }
        self.hosts = [Installation(folder / name, **shared) for name in ("first", "second")]
        restored = self.hosts[0].run("restore", unpacked(RELEASES[-1], folder))
        assert restored.returncode == 0, restored.stderr
        self.broker_silent = redis.silenced

    def connect(self):
        return psycopg2.connect(self._database)

    def is_computing(self, job):
        state = f"SELECT state FROM lms_job WHERE id = {job} FOR UPDATE SKIP LOCKED"
        return self.value(state) == "running"

    def database_down(self):
        return _crashed(self._postgres)

    def messages(self):
        return int(self._ask_redis("llen", "scoring"))

    def flush_broker(self):
        self._ask_redis("flushall")

    def broker_down(self):
        return _crashed(self._redis)

    def _ask_redis(self, *command):
        return subprocess.check_output(["redis-cli", "-u", self.broker_url, *command])


def hidden_fields(page):
    return dict(re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', page.text))


def _freeze(process):
    os.kill(process, signal.SIGSTOP)
    wait_for(lambda: process in _processes("--runstates", "T"), PATIENCE, pause=0.01)


def thaw(worker):
    with suppress(ProcessLookupError):
        os.kill(worker, signal.SIGCONT)


@contextmanager
def _crashed(server):
    server.crash()
    try:
        yield
    finally:
        server.start()


def _processes(*conditions):
    found = subprocess.run(["pgrep", *map(str, conditions)], capture_output=True)
    return list(map(int, found.stdout.split()))
