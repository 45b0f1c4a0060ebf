"""Predictions in a course that has never been trained."""

import subprocess
import sys
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db.models import F

from comprehension import play
from comprehension.engine.classmates import Classmates
from comprehension.examples import course_examples
from comprehension.first_guesses import classmates_tallies
from comprehension.models import ContextReading, FirstGuess, Submission
from lms.models import Job
from tests.helpers import command, signed_in, work

URL = "/api/v1/courses/german/learners/l1/predictions/"


def word(api, foreign):
    [result] = api.get(URL).json()["results"]
    return next(each for each in result["words"] if each["foreign"] == foreign)


def guess_gern(learner, text):
    play.submit(play.start_hit(learner), 1, {1: "drinks", 4: text})


def test_an_untrained_course_gets_predictions_marked_as_rough(api, learner, sentence, instructor):
    page = api.get(URL).json()
    assert (page["little_evidence"], page["model_version"]) == (True, None)
    assert "No model has been trained" in page["note"]
    assert word(api, "Milch")["p_correct"] > 0.5 > 0.1 > word(api, "gern")["p_correct"]
    assert "Little evidence" in signed_in(instructor).get(learner.get_absolute_url()).text


def test_a_cache_miss_answers_says_so_and_is_queued_once(api, learner, sentence):
    first = [api.get(URL).json()["results"][0] for _ in range(2)][-1]
    assert first["context_pending"]
    assert Job.objects.get().kind == "read contexts"
    work()
    second = api.get(URL).json()["results"][0]
    assert not second["context_pending"]
    assert second["words"] != first["words"]
    assert ContextReading.objects.get().gapped == ["Anna", "", "", "", "."]


def test_a_damaged_reading_is_made_again(api, learner, sentence):
    api.get(URL)
    work()
    ContextReading.objects.update(fillers=b"damaged")
    assert api.get(URL).json()["results"][0]["context_pending"]
    work()
    assert not api.get(URL).json()["results"][0]["context_pending"]


def test_a_missing_encoder_fails_one_job_and_not_one_a_request(
    api, learner, sentence, monkeypatch, tmp_path
):
    monkeypatch.setenv("LINGAUGE_ENCODER", str(tmp_path))
    for _ in range(2):
        assert api.get(URL).json()["results"][0]["context_pending"]
        work()
    assert "Could not load the language model" in Job.objects.get().error


def test_a_web_process_loads_no_encoder():
    code = (
        "import sys, lms.wsgi, lms.urls; from lms.registry import Hook, call; call(Hook.WARM_UP);"
        "sys.exit('torch' in sys.modules or 'transformers' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_right_guess_counts_at_once_and_fades(api, learner, sentence):
    unmet = word(api, "gern")["p_correct"]
    guess_gern(learner, "gladly")
    fresh = word(api, "gern")["p_correct"]
    Submission.objects.update(created_at=F("created_at") - timedelta(days=60))
    assert fresh > word(api, "gern")["p_correct"] > unmet


def test_classmates_count_at_once_in_their_own_course_and_until_deleted(
    api, course, other_course, learner, sentence
):
    for number in range(4):
        guess_gern(course.learners.create(external_id=f"c{number}"), "gherkin")
    assert word(api, "gern")["guesses"][0]["word"] == "gherkin"
    outsider = other_course.learners.create(external_id="x")
    assert not classmates_tallies(outsider, ["gern"])["gern"].counts
    course.learners.exclude(pk=learner.pk).delete()
    assert word(api, "gern")["guesses"][0]["word"] != "gherkin"


@pytest.mark.parametrize("upgraded", [False, True])
def test_predictions_read_the_same_classmates_as_training(course, sentence, upgraded):
    command("simulate_learners", "--course=german", "--learners=4", "--hits=10")
    if upgraded:
        FirstGuess.objects.all().delete()
        migration = import_module("comprehension.migrations.0003_index_earlier_guesses")
        migration.index_first_guesses(apps, None)
    examples = course_examples(course)
    puzzle = Classmates(examples).inform(examples[0].puzzle)
    learner = course.learners.get(pk=puzzle.learner)
    live = classmates_tallies(learner, [slot.foreign for slot in puzzle.slots])
    for slot, (counts, own) in zip(puzzle.slots, puzzle.classmates, strict=True):
        others = {guess: count - (guess in own) for guess, count in counts.items()}
        assert live[slot.foreign].counts == {guess: n for guess, n in others.items() if n} != {}
