"""Names a process so that its neighbours can tell at once that it has died."""

import os
import socket
from functools import cache
from pathlib import Path


def this_process() -> str:
    return f"{_neighbourhood()} {os.getpid()}"


def has_died(process: str) -> bool:
    """False of another host's process, for which only a heartbeat can speak."""
    neighbourhood, _, pid = process.rpartition(" ")
    if neighbourhood != _neighbourhood():
        return False
    try:
        os.kill(int(pid), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


@cache
def _neighbourhood() -> str:
    """Where a process ID has one meaning. Containers may share a host's name, but not its IDs."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {Path('/proc/self/ns/pid').stat().st_ino}"
    except OSError:  # Not Linux.
        return socket.gethostname()[:80]
