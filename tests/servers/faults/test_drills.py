"""Each drill runs on both set-ups. They are in one file so that they share the running sites."""

import os
import re
import signal
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import requests

from tests.servers.faults.players import new_learner, next_round, under_load
from tests.servers.faults.sites import PATIENCE, Embedded, OnServers, hidden_fields, thaw
from tests.servers.services import running_redis
from tests.servers.site import wait_for

pytestmark = pytest.mark.servers

COURSES_MODEL, SCALES_MODEL = 1, 2  # Their IDs in the release's data.
VERSIONS = f"SELECT count(*) FROM lms_modelversion WHERE predictor_id = {SCALES_MODEL}"


@pytest.fixture(scope="module", params=["embedded", "on servers"])
def running(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    if request.param == "embedded":
        with Embedded(folder) as site:
            yield site.open()
    else:
        postgres = request.getfixturevalue("postgres")
        with running_redis("--save", "") as redis, OnServers(folder, postgres, redis) as site:
            yield site.open()


@pytest.fixture
def site(running):
    running.settle()
    yield running
    running.settle()


def retrain(site):
    return site.api("scales/demo/model/training/", {"preset": "paper"})["id"]


def rescore(site):
    site.sql("UPDATE essays_storedappraisal SET basis = ''")
    site.api("scales/demo/model/live/", {"version": 1}, "PUT")
    return newest_scoring(site)


def newest_scoring(site):
    return site.value("SELECT max(id) FROM lms_job WHERE kind = 'score essays'")


def outcome(site, job):
    site.settle()
    return site.sql(f"SELECT state, attempt FROM lms_job WHERE id = {job}")[0]


def scores(site):
    return dict(site.sql("SELECT essay_id, value FROM essays_score"))


def admin_page(site, staff, path):
    return staff.get(f"{site.hosts[-1].url}/admin/{path}/change/").text


def test_the_database_crashes_under_load_and_in_a_job(site):
    before = scores(site)
    with under_load(site) as players:
        job, worker = site.freeze_worker_in(partial(rescore, site))
        with site.database_down():
            thaw(worker)
            players.await_setback()
    assert outcome(site, job)[0] == "succeeded"
    assert scores(site).keys() == before.keys()
    assert outcome(site, retrain(site)) == ("succeeded", 1)  # By a worker that was idle meanwhile.


def test_a_worker_is_killed_in_training(site):
    job, worker = site.freeze_worker_in(partial(retrain, site))
    versions, before = site.value(VERSIONS), site.api("essays/1/")
    os.kill(worker, signal.SIGKILL)
    assert before["score"] is not None
    assert outcome(site, job) == ("succeeded", 2)
    assert site.value(VERSIONS) == versions + 1


def test_a_worker_is_killed_in_scoring(site):
    outcome(site, rescore(site))
    before = scores(site)
    job, worker = site.freeze_worker_in(partial(rescore, site))
    os.kill(worker, signal.SIGKILL)
    assert scores(site) == before
    assert outcome(site, job) == ("succeeded", 2)
    assert scores(site) == before
    assert site.value("SELECT basis FROM essays_storedappraisal WHERE essay_id = 1")


def test_the_web_server_is_killed_under_load(site):
    with under_load(site):
        site.kill_web_server()


def test_a_job_is_delivered_to_two_workers_and_again_when_it_is_over(site):
    job, worker = site.freeze_worker_in(partial(rescore, site))
    for queue in ("training", "scoring"):
        site.deliver(job, queue)
    wait_for(lambda: site.messages() <= 1, PATIENCE)
    thaw(worker)
    site.settle()
    outcome(site, rescore(site))  # It queues behind the copy.
    assert outcome(site, job) == ("succeeded", 1)


def test_the_broker_is_flushed_while_a_job_waits_behind_another(site):
    staff = site.signed_in("demo-staff")
    first, worker = site.freeze_worker_in(partial(rescore, site))
    site.api("essays/41/mark/", {"mark": "B2"}, "PUT")  # On another scale.
    job = newest_scoring(site)
    assert f"behind job {first} (score essays)" in admin_page(site, staff, f"lms/job/{job}")
    wait_for(site.messages, PATIENCE)
    site.flush_broker()
    assert wait_for(site.messages, PATIENCE) == 1
    thaw(worker)
    assert outcome(site, job) == ("succeeded", 1)


@pytest.mark.parametrize(
    ("fault", "assignment"),
    # Only one is in English, since a worker takes seconds to load what reads it.
    [("broker_down", "mein-wochenende"), ("broker_silent", "memorable-journey")],
)
def test_learners_play_and_hand_in_without_the_broker(site, fault, assignment):
    learner, staff = new_learner(site), site.signed_in("demo-staff")
    text = f"Last summer I went to the sea by train with my friend {learner}. We swam every day."
    with getattr(site, fault)():
        site.api("submissions/", next_round(site.api("hits/", {"learner": learner})))
        essay = {"assignment": assignment, "learner": learner, "text": text}
        path = f"essays/{site.api('essays/', essay)['id']}/"
        job = rescore(site)
        if fault == "broker_silent":
            page = partial(admin_page, site, staff, f"lms/job/{job}")
            wait_for(lambda: "The broker cannot be reached" in page(), PATIENCE, pause=0.5)
    assert outcome(site, job) == ("succeeded", 1)
    assert (site.api(path)["pending"], site.api(path)["text"]) == (False, text)


def test_the_same_guesses_come_from_two_tabs(site):
    browser = site.signed_in("demo-learner")
    board = browser.get(f"{site.hosts[0].url}/courses/demo/play/")
    path = board.url.removeprefix(site.hosts[0].url)
    form = hidden_fields(board) | dict.fromkeys(re.findall(r'name="(guess-\d+)"', board.text), "a")
    count = "SELECT count(*) FROM comprehension_submission"
    before = site.value(count)
    post = partial(requests.post, data=form, cookies=browser.cookies, allow_redirects=False)
    with ThreadPoolExecutor() as tabs:
        replies = tabs.map(post, [site.hosts[0].url + path, site.hosts[-1].url + path])
    assert sorted(reply.status_code for reply in replies) == [302, 409]
    assert site.value(count) == before + 1


def sent_by_hand(site, request, *, less=0):
    """A connection that has sent all of a prepared request but its last bytes."""
    body = request.body.encode() if isinstance(request.body, str) else request.body
    lines = [f"{request.method} {request.path_url} HTTP/1.1", "Host: 127.0.0.1"]
    lines += [f"{name}: {value}" for name, value in request.headers.items()]
    client = socket.create_connection(("127.0.0.1", site.hosts[-1].port), PATIENCE)
    client.sendall("\r\n".join([*lines, "", ""]).encode() + body[: len(body) - less])
    return client


@pytest.mark.parametrize("files", [None, {"file": ("essay.txt", "Ich war im Kino. " * 20)}])
def test_a_client_drops_in_the_middle_of_an_upload(site, files):
    browser = site.signed_in("demo-learner")
    page = browser.get(f"{site.hosts[-1].url}/courses/demo/write/phones-at-school/")
    form = hidden_fields(page) | {"hand_in": "1", "text": "Phones help us to learn. " * 20}
    request = browser.prepare_request(requests.Request("POST", page.url, data=form, files=files))
    with sent_by_hand(site, request, less=200) as client:
        client.shutdown(socket.SHUT_WR)
        assert client.makefile().readline().split()[1] == "400"
    for table in ("essays_draft", "essays_upload"):
        assert site.value(f"SELECT count(*) FROM {table}") == 0
    assert site.api("essays/31/")["version"] == 1


def test_a_client_drops_in_the_middle_of_the_answer_and_asks_again(site):
    body = next_round(hit := site.api("hits/", {"learner": new_learner(site), "sentence": 1}))
    headers = {"Authorization": f"Bearer {site.key}", "Idempotency-Key": f"round of {hit['id']}"}
    request = requests.Request("POST", site.url("submissions/"), headers, json=body).prepare()
    with sent_by_hand(site, request) as client:
        client.recv(1)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # A reset.
    again = site.call("POST", "submissions/", body, **headers)
    assert (again.status_code, again.headers["Idempotent-Replayed"]) == (201, "true")
    assert site.api(f"hits/{hit['id']}/")["next_round"] == hit["next_round"] + 1


def store_damaged_version(site, model):
    """A live copy of version 1 with a broken file, which no process has in memory."""
    first = site.value(f"SELECT min(id) FROM lms_modelversion WHERE predictor_id = {model}")
    same = (
        "predictor_id, preset, format_version, data_fingerprint, checksum, resources, metrics, "
        "findings, held_back, created_at"
    )
    copy = site.value(
        f"INSERT INTO lms_modelversion (number, {same}) "
        f"SELECT 99, {same} FROM lms_modelversion WHERE id = {first} RETURNING id"
    )
    site.sql(f"INSERT INTO lms_modelfile (version_id, data) VALUES ({copy}, 'damaged')")
    site.sql(
        "INSERT INTO comprehension_evaluation (version_id, results) "
        f"SELECT {copy}, results FROM comprehension_evaluation WHERE version_id = {first}"
    )
    site.sql(f"UPDATE lms_predictor SET live_id = {copy} WHERE id = {model}")


def test_the_live_models_are_damaged(site):
    staff, told = site.signed_in("demo-staff"), "The file of version 99 is damaged"
    store_damaged_version(site, COURSES_MODEL)
    assert site.api("learners/sim-002/predictions/?sentence=1")["model_version"] == 1
    assert told in admin_page(site, staff, "lms/course/1")

    store_damaged_version(site, SCALES_MODEL)
    site.api("essays/1/mark/", {"mark": 11}, "PUT")
    site.settle()
    essay = site.api("essays/1/")
    assert essay["score"] is not None
    assert essay["model_version"] == site.api("scales/demo/model/")["live_version"] != 99
    assert told in admin_page(site, staff, "essays/scale/1")
