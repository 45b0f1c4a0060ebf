"""Learners who play through the API, and try again as docs/api.md tells a client to."""

import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import requests

from tests.servers.faults.sites import PATIENCE
from tests.servers.site import wait_for

_SECONDS_BETWEEN_REQUESTS = 0.05


def new_learner(site):
    return site.api("learners/", {"id": f"drill-{secrets.token_hex(4)}"})["id"]


def next_round(hit):
    boxes = [piece["token"] for piece in hit["shown"] if piece["kind"] == "box"]
    guesses = [{"token": token, "text": "the"} for token in boxes]
    return {"hit": hit["id"], "round": hit["next_round"], "guesses": guesses}


class Players:
    def __init__(self, site):
        self._site, self.stop = site, threading.Event()
        self.learners = [new_learner(site) for _ in range(4)]
        self.acknowledged, self.setbacks, self.playing = [], [], []

    def play(self, learner):
        while not self.stop.is_set():
            hit = self._post("hits/", {"learner": learner, "sentence": 1})
            submission = self._post("submissions/", next_round(hit))
            self.acknowledged.append(submission["id"])

    def await_rounds(self, count=12):
        wanted = len(self.acknowledged) + count
        self._await(lambda: len(self.acknowledged) >= wanted)

    def await_setback(self):
        self._await(lambda: self.setbacks)

    def _await(self, condition):
        wait_for(lambda: condition() or any(each.done() for each in self.playing), PATIENCE)

    def _post(self, path, body):
        once, deadline = {"Idempotency-Key": secrets.token_hex()}, time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            time.sleep(_SECONDS_BETWEEN_REQUESTS)
            status = None
            with suppress(requests.RequestException):
                reply = self._site.call("POST", path, body, **once)
                if (status := reply.status_code) != 503:
                    assert status == 201, reply.text
                    return reply.json()
            self.setbacks.append(status)
        raise AssertionError("The site never came back.")


@contextmanager
def under_load(site):
    """Afterwards, what is stored and counted is exactly what was acknowledged."""
    players = Players(site)
    with ThreadPoolExecutor(len(players.learners)) as threads:
        players.playing = [threads.submit(players.play, learner) for learner in players.learners]
        try:
            players.await_rounds()
            yield players
            players.await_rounds()
        finally:
            players.stop.set()
    for each in players.playing:
        each.result()
    stored = site.sql(
        "SELECT s.id FROM comprehension_submission s JOIN comprehension_hit h ON h.id = hit_id "
        f"JOIN lms_learner l ON l.id = learner_id WHERE external_id IN {tuple(players.learners)}"
    )
    assert sorted(pk for (pk,) in stored) == sorted(players.acknowledged)
    rounds = site.value("SELECT count(*) FROM comprehension_submission")
    assert site.value("SELECT sum(rounds_played) FROM comprehension_hit") == rounds
    assert site.value("SELECT sum(rounds) FROM comprehension_daytally") == rounds
