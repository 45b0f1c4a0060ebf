"""Reads a stranger's file in a process of its own, with limits on its time and its memory.

A parser that runs away or aborts then takes nothing with it, and holds up no other thread.
"""

import atexit
import os
import pickle
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Full, Queue
from typing import IO, Any, TypeVar, cast

MOST_MEMORY = 2 * 2**30
_Result = TypeVar("_Result")
_SECONDS_OF_A_SMALL_FILE = 1

# Starting a process takes far longer than reading an essay, so one waits for the next file.
_spare: Queue[subprocess.Popen[bytes]] = Queue(maxsize=1)


class Overrun(Exception):
    """Its text is the limit, such as “5 seconds”."""


def confined(read: Callable[..., _Result], *arguments: Any, seconds: int) -> _Result:
    """`read(*arguments)`, which must need no settings. Seconds are the CPU's, whatever the load."""
    child, began = _take(), time.monotonic()
    requests, replies = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)
    try:
        pickle.dump((read, arguments, seconds), requests)
        requests.flush()
        result, error = pickle.load(replies)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        raise _cause_of_death(child, seconds) from None
    except BaseException:
        _stop(child)
        raise
    if time.monotonic() - began < _SECONDS_OF_A_SMALL_FILE:
        _keep(child)
    else:  # It may have grown.
        _stop(child)
    if error:
        raise error
    return result


def _take() -> subprocess.Popen[bytes]:
    with suppress(Empty):
        if (child := _spare.get_nowait()).poll() is None:
            return child
        _stop(child)
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # A parser's complaints may quote the file.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    )


def _keep(child: subprocess.Popen[bytes]) -> None:
    try:
        _spare.put_nowait(child)
    except Full:
        _stop(child)


def _stop(child: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), child:
        child.kill()


@atexit.register
def stop_spare() -> None:
    with suppress(Empty):
        _stop(_spare.get_nowait())


def _cause_of_death(child: subprocess.Popen[bytes], seconds: int) -> Exception:
    status = child.wait()
    _stop(child)
    if status == -signal.SIGPROF:
        return Overrun(f"{seconds} seconds")
    if status == -signal.SIGABRT:
        return Overrun(f"{MOST_MEMORY >> 30} GB of memory")
    return ChildProcessError(f"The process that reads files ended with status {status}.")


def _serve() -> None:
    """Ends when the parent does, since that closes its input."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The limit is lower already, or this is macOS.
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        try:
            replies.write(_reply(*pickle.load(sys.stdin.buffer)))
        except EOFError:
            return
        except MemoryError:
            os.abort()  # As compiled parsers do.
        replies.flush()


def _reply(read: Callable[..., Any], arguments: tuple[Any, ...], seconds: int) -> bytes:
    signal.setitimer(signal.ITIMER_PROF, seconds)  # Unhandled, it stops compiled code too.
    try:
        return pickle.dumps((read(*arguments), None))
    except MemoryError:
        raise
    except Exception as error:
        return pickle.dumps((None, error))


if __name__ == "__main__":
    _serve()
