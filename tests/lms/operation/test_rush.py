from contextlib import ExitStack

from lms.serving.rush import THREADS, Rush


def test_a_rush_begins_when_every_thread_is_busy_and_ends_soon_after(monkeypatch):
    monkeypatch.setattr("lms.serving.rush.monotonic", lambda: now)
    rush, now = Rush(), 0
    with ExitStack() as requests:
        for _ in range(THREADS):
            assert not rush.is_on
            requests.enter_context(rush.request())
    now = 1
    assert rush.is_on
    now = 3
    with rush.request():
        assert not rush.is_on
