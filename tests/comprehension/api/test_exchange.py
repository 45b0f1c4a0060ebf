from copy import deepcopy
from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from comprehension import play
from comprehension.examples import course_examples
from comprehension.exchange import queueing
from comprehension.insights.tallies import recount
from comprehension.models import FirstGuess, Guess, Hit, Sentence, Submission
from comprehension.models.exchange import PendingHit
from comprehension.models.insights import DayTally, WordTally
from comprehension.texts import correcting, synonyms
from lms import jobs, registry
from lms.models import Course, Job, Learner
from lms.people.merging import merge
from lms.registry import Hook
from tests.comprehension.api.conftest import API, listed
from tests.comprehension.insights.playing import enrol, play_through
from tests.helpers import api_for, blamed_fields, signed_in

IMPORT, COPY = f"{API}/submissions/import/", "/api/v1/courses/copy"
FOREIGN = "Anna trinkt kalte Milch gern ."


def card(day=1, learner="l1", **typed):
    """A row from a game that asks for single words."""
    guesses = [{"token": FOREIGN.split().index(word), "text": typed[word]} for word in typed]
    return {
        "learner": learner,
        "sentence": {"foreign": FOREIGN},
        "submissions": [{"time": f"2026-03-{day:02}T09:00:00Z", "guesses": guesses}],
    }


def run_jobs(kind):
    for job in Job.objects.filter(kind=kind, state="queued"):
        jobs.run(job.pk)


@pytest.fixture
def copy(db):
    return Course.objects.create(slug="copy", title="A copy", language="de")


@pytest.fixture
def queued(monkeypatch):
    monkeypatch.setattr(queueing, "MOST_ROUNDS_AT_ONCE", 0)


def play_at_random(learners, sentences, random):
    """Their HITs overlap, and some stay open."""
    for _ in range(30):
        hit = play.start_hit(random.choice(learners), random.choice(sentences))
        answers = hit.sentence.bitext.references()
        typed = {
            box: random.choice([answers[box], answers[box], "house", "hosue", "xqz", "big, small"])
            for box in hit.macaronic().boxes
        }
        play.submit(hit, hit.next_round, typed)


def all_derived(course):
    own = {"learner__course": course}
    who = "learner__external_id"
    marks = "token", "typed", "reference", "normal", "feedback", "points", "submission__created_at"
    return {
        "examples": [
            (e.puzzle.slots, e.puzzle.context, e.puzzle.form, e.puzzle.gapped, e.guesses, e.right)
            for e in course_examples(course)
        ],
        "guesses": set(
            Guess.objects.filter(submission__hit__learner__course=course).values_list(*marks)
        ),
        "hits": set(Hit.objects.filter(**own).values_list(who, "points", "finished_at")),
        "first": set(FirstGuess.objects.filter(**own).values_list(who, "word", "guess")),
        "words": set(WordTally.objects.filter(**own).values_list(who, "word", "tries", "guess")),
        "days": set(DayTally.objects.filter(**own).values_list(who, "day", "rounds", "right")),
    }


@pytest.mark.parametrize("seed", range(3))
def test_an_export_imported_in_any_order_gives_the_same_course(api, course, text, copy, seed):
    random, sentences = Random(seed), list(text.sentences.all()[:4])
    synonyms.accept(sentences[0], sentences[0].bitext.boxes[0], "house")
    play_at_random(enrol(course, 3), list(text.sentences.all()[:4]), random)
    enrol(copy, 3)
    rows, other = listed(api, "submissions/export/", limit=5), api_for(copy)

    shuffled = random.sample(rows, len(rows))
    for part in (shuffled[:4], shuffled):
        reply = other.post(f"{COPY}/submissions/import/", {"hits": part})
        assert reply.status_code == 200, reply.text
    assert reply.json()["submissions"] + reply.json()["already_here"] == 30
    assert all_derived(copy) == all_derived(course)
    assert listed(other, f"{COPY}/submissions/export/") == shuffled
    assert not copy.texts.get().is_published

    def screens(client, base):
        return {hit["started_at"]: hit["shown"] for hit in listed(client, f"{base}/hits/")}

    assert screens(other, COPY) == screens(api, API)


def test_importing_again_doubles_nothing_even_after_a_correction(api, learner, sentence):
    play_through(learner, sentence, gern="happily")
    rows = listed(api, "submissions/export/")
    correcting.restate(sentence, sentence.wording._replace(english="Anna sips cold milk gladly ."))
    older = deepcopy(rows[0]) | {"started_at": "2026-03-01T09:00:00Z"}
    older["submissions"][0]["time"] = older["started_at"]
    assert api.post(IMPORT, {"hits": [*rows, older, older]}).json() == {
        **{"submissions": 1, "already_here": 2, "hits": 1, "sentences": 0, "learners": 0}
    }
    assert Guess.objects.filter(token=1).last().reference == "sips"


def test_a_hit_that_went_on_elsewhere_takes_its_new_rounds(api, learner, sentence):
    row = card(Milch="milk", gern="cat") | {"finished_at": None}
    api.post(IMPORT, {"hits": [row]})
    assert play.start_hit(learner).macaronic().boxes == [1, 2, 4]
    row["submissions"] += card(day=2, gern="gladly")["submissions"]
    del row["finished_at"]
    assert api.post(IMPORT, {"hits": [row]}).json()["hits"] == 0
    [hit] = listed(api, "hits/")
    assert (hit["finished_at"], hit["points"]) == ("2026-03-02T09:00:00Z", 20)
    shown = listed(api, "submissions/")[1]["shown"]
    assert [piece["kind"] for piece in shown[1:5]] == ["foreign", "foreign", "solved", "box"]

    row["submissions"][0]["guesses"][0]["text"] = "cream"
    assert blamed_fields(api.post(IMPORT, {"hits": [row]})) == ["hits.0.submissions.0"]


def test_older_play_counts_as_older(api, learner, sentence, instructor):
    play_through(learner, sentence)
    api.post(IMPORT, {"hits": [card(gern="green")]})
    assert FirstGuess.objects.get(word="gern").guess == "green"
    assert WordTally.objects.values_list("tries", "was_right").get(word="gern") == (2, True)
    older, newer = course_examples(learner.course)
    assert older.guesses == ("green",)
    assert [trace.word for trace in newer.puzzle.slots[3].memory.wrong_before] == ["green"]

    before = all_derived(learner.course)
    recount([learner.pk])
    assert all_derived(learner.course) == before
    assert signed_in(learner.user).get(Hit.objects.last().get_absolute_url()).status_code == 200
    assert signed_in(instructor).get(learner.get_absolute_url()).status_code == 200


def test_enough_imported_play_starts_training(
    api, learner, sentence, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        api.post(IMPORT, {"hits": [card(day, gern="green") for day in range(1, 21)]})
    assert Job.objects.filter(kind="train").count() == 1


def test_an_import_tells_the_gradebook(api, learner, sentence, monkeypatch):
    told, call = [], registry.call
    monkeypatch.setattr(registry, "call", lambda *asked: told.append(asked) or call(*asked))
    api.post(IMPORT, {"hits": [card(gern="green")]})
    assert (Hook.RESULTS_CHANGED, learner.course, "game", [learner.pk], None) in told


def test_a_word_that_has_lost_its_link_keeps_its_reference(api, learner, sentence, copy):
    play_through(learner, sentence)
    correcting.restate(sentence, sentence.wording._replace(links="0-0 1-1 2-2 3-3"))
    run_jobs("rescore guesses")
    copy.learners.create(external_id="l1")
    rows = listed(api, "submissions/export/")
    api_for(copy).post(f"{COPY}/submissions/import/", {"hits": rows})
    assert all_derived(copy) == all_derived(learner.course)


def with_round(**fields):
    row = card(day=2, gern="green")
    row["submissions"][0] |= fields
    return row


def piece(kind, text, token):
    return {"kind": kind, "text": text, "token": token}


@pytest.mark.parametrize(
    ("row", "field"),
    [
        (card(learner="nobody", gern="x"), "learner"),
        (card(day=2, gern="x") | {"simulated": True}, "simulated"),
        (card(gern="x") | {"sentence": {"foreign": "Es regnet ."}}, "sentence"),
        (card(gern="x") | {"sentence": {"foreign": "Ja", "links": "0-0"}}, "sentence.links"),
        (card(day=2, gern="x") | {"finished_at": "2026-03-01T09:00:00Z"}, "finished_at"),
        (card(gern="x"), "submissions.0.time"),
        (with_round(time="2026-03-02T09:00:00"), "submissions.0.time"),
        (with_round(time="2999-03-02T09:00:00Z"), "submissions.0.time"),
        (with_round(time="0001-01-01T00:00:00+10:00"), "submissions.0.time"),
        (with_round(guesses=[]), "submissions.0.guesses"),
        (with_round(guesses=[{"token": 4, "text": "x"}] * 2), "submissions.0.guesses"),
        (with_round(guesses=[{"token": 6, "text": "x"}]), "submissions.0.guesses.0.token"),
        (with_round(guesses=[{"token": 5, "text": "x"}]), "submissions.0.guesses.0.token"),
        (with_round(guesses=[{"token": 0, "text": "x"}]), "submissions.0.guesses.0.reference"),
        (with_round(shown=[piece("box", "gern", 3)]), "submissions.0.shown.0.text"),
        (with_round(shown=[piece("box", "Milch", 3)]), "submissions.0.guesses.0.token"),
        (with_round(shown=[]), "submissions.0.shown"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_stored(api, learner, sentence, row, field):
    reply = api.post(IMPORT, {"hits": [card(gern="green"), row]})
    assert blamed_fields(reply) == [f"hits.1.{field}"]
    assert not Hit.objects.exists()


def test_simulated_play_brings_its_learners_and_keeps_real_play_out(api, course, sentence):
    simulated = card(learner="sim-1", gern="green") | {"simulated": True}
    mixed = api.post(IMPORT, {"hits": [simulated, card(gern="green")]})
    assert blamed_fields(mixed) == ["hits.1.simulated"]
    assert api.post(IMPORT, {"hits": [simulated]}).json()["learners"] == 1
    assert course.learners.get().is_simulated
    assert [row["simulated"] for row in listed(api, "submissions/export/")] == [True]
    assert listed(api, "submissions/export/", simulated=False) == []


def test_a_test_students_play_is_not_exported(api, learner, sentence):
    play_through(learner, sentence)
    Learner.objects.update(is_trial=True)
    assert listed(api, "submissions/export/") == []


def test_a_large_import_is_one_job_whose_rows_go_with_it(api, learner, sentence):
    start = timezone.now() - timedelta(days=1)
    rows = [with_round(time=start + timedelta(seconds=n)) for n in range(101)]
    first, again = (api.post(IMPORT, {"hits": rows}) for _ in range(2))
    assert (first.status_code, again.json()["id"]) == (202, first.json()["id"])
    assert (Submission.objects.count(), PendingHit.objects.count()) == (0, 101)
    run_jobs("import play")
    job = Job.objects.get(pk=first.json()["id"])
    assert (job.result["submissions"], job.arguments, PendingHit.objects.count()) == (101, {}, 0)
    assert api.post(IMPORT, {"hits": rows}).json()["already_here"] == 101


def test_a_waiting_import_follows_erasures_and_merges(api, course, learner, sentence, queued):
    erased, duplicate = enrol(course, 2)
    api.post(IMPORT, {"hits": [card(learner=who, gern="green") for who in ("c0", "c1")]})
    erased.delete()
    assert PendingHit.objects.count() == 1
    merge(learner, duplicate)
    run_jobs("import play")
    assert Hit.objects.get().learner == learner


@pytest.mark.parametrize(
    ("meanwhile", "cause"),
    [
        (lambda: Sentence.objects.all().delete(), "Nothing was imported. hits.0.sentence: "),
        (lambda: Course.objects.update(archived_at=timezone.now()), "imported. This term"),
    ],
)
def test_a_job_that_is_refused_keeps_nothing(api, learner, sentence, queued, meanwhile, cause):
    job = api.post(IMPORT, {"hits": [card(gern="green")]}).json()["id"]
    meanwhile()
    jobs.run(job)
    assert cause in Job.objects.get(pk=job, state="failed").error
    assert not (PendingHit.objects.exists())
    assert not (Hit.objects.exists())


def test_the_rows_of_a_job_that_crashed_are_swept_away(api, learner, sentence, queued):
    api.post(IMPORT, {"hits": [card(gern="green")]})
    registry.call(Hook.SWEEP)
    assert PendingHit.objects.exists()
    Job.objects.update(state="failed")
    registry.call(Hook.SWEEP)
    assert not PendingHit.objects.exists()
