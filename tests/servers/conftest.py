"""Real processes on loopback: the site, Chromium, PostgreSQL and Redis."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest

from tests.servers.site import free_port, wait_for


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def postgres_server():
    # Debian keeps the server's programs off PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs = (debian[-1] if debian else Path(shutil.which("initdb"))).parent
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            line = [programs / program, "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(line, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--auth=trust", "--username=lingauge", "--encoding=UTF8", "--no-sync")
        # Autovacuum cannot see a test's uncommitted rows. It would tell the planner that full
        # tables are empty, and a join of four could then take many minutes.
        settings = "-c autovacuum=off -c statement_timeout=120s"
        options = f"-p {port} -h 127.0.0.1 -k {folder} -F {settings}"
        run("pg_ctl", "--wait", "--log", f"{folder}/log", "--options", options, "start")
        yield f"postgres://lingauge@127.0.0.1:{port}"
        run("pg_ctl", "--mode=immediate", "stop")


@pytest.fixture
def postgres_url(postgres_server):
    """A database of the test's own."""
    name = f"site_{secrets.token_hex(4)}"
    with closing(psycopg2.connect(f"{postgres_server}/postgres")) as server:
        server.autocommit = True
        server.cursor().execute(f"CREATE DATABASE {name}")
    return f"{postgres_server}/{name}"


@pytest.fixture
def redis_url(tmp_path):
    port, log = free_port(), tmp_path / "redis.log"
    options = ["--port", str(port), "--bind", "127.0.0.1", "--save", "", "--logfile", log]
    with subprocess.Popen(["redis-server", *options], cwd=tmp_path) as server:
        wait_for(lambda: log.exists() and "Ready to accept" in log.read_text())
        yield f"redis://127.0.0.1:{port}/0"
        server.terminate()
