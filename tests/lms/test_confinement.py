import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from lms.confinement import confined


def test_reading_happens_in_another_process_and_its_errors_come_back():
    child = confined(os.getpid, seconds=5)
    with pytest.raises(ValueError, match="invalid literal"):
        confined(int, "x", seconds=5)
    assert child != os.getpid()


def test_a_process_that_is_killed_is_reported_and_replaced():
    with pytest.raises(ChildProcessError, match="status -9"):
        confined(signal.raise_signal, signal.SIGKILL, seconds=5)
    assert confined(int, "7", seconds=5) == 7


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(3) as threads:
        answers = threads.map(lambda number: confined(str, number, seconds=5), range(6))
    assert list(answers) == list("012345")
