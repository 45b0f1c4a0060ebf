import json

import pytest
from django.core.management import CommandError

from comprehension.contexts import stored_fillers
from comprehension.examples import course_examples
from comprehension.models import Guess, Hit, Sentence
from tests.helpers import command

TEXTS = "foreign,english,links\nein Haus,a house,0-0 1-1\n"
WORDS = {"haus": "house", "wasser": "water", "buch": "book", "milch": "milk", "garten": "garden"}
LOOK_ALIKES = dict(zip(WORDS, ["has", "washer", "bush", "mulch", "garter"], strict=True))
GUESSES = "learner,foreign,reference,guess\n" + "".join(
    f"p{n},{foreign},{english},{english if (n + len(foreign)) % 3 else LOOK_ALIKES[foreign]}\n"
    for n in range(4)
    for foreign, english in WORDS.items()
)


def test_importing_twice_adds_nothing_and_a_sentence_without_links_is_not_playable(course, table):
    for _ in range(2):
        command("import_texts", table(TEXTS + "Guten Tag!,Hello!,\n"), "--course", "german")
    found = Sentence.objects.values_list("text__title", "foreign", "is_playable")
    assert list(found) == [("table", "ein Haus", True), ("table", "Guten Tag!", False)]

    command("import_texts", table(TEXTS + "Guten Tag !,Hello !,0-0 1-0\n"), "--course", "german")
    assert list(found.all())[1:] == [("table", "Guten Tag !", True)]


def test_one_bad_row_imports_nothing_and_is_named(course, table):
    with pytest.raises(CommandError, match="line 3: The link 0-5 points past the end"):
        command("import_texts", table(TEXTS + "ja,yes,0-5\n"), "--course", "german")
    assert not Sentence.objects.exists()


def test_simulation_plays_the_hits_asked_for_and_repeats_with_its_seed(course, sentence):
    runs = []
    for _ in range(2):
        course.learners.all().delete()
        command("simulate_learners", "--course=german", "--learners=3", "--hits=7", "--seed=1")
        runs.append(list(Guess.objects.values_list("typed", "points")))
    assert runs[0] == runs[1]
    assert (course.learners.filter(is_simulated=True).count(), Hit.objects.finished().count()) == (
        3,
        7,
    )


def test_simulation_returns_with_its_features_cached(course, sentence):
    command("simulate_learners", "--course=german", "--learners=2", "--hits=3")
    states = {example.puzzle.gapped for example in course_examples(course)}
    assert len(states) > 1
    assert stored_fillers(course, states).keys() == states


def test_simulated_learners_never_join_real_ones(learner, sentence):
    with pytest.raises(CommandError, match="has real learners"):
        command("simulate_learners", "--course=german")


@pytest.mark.parametrize("preset", ["full", "paper"])
def test_predict_guesses_prints_a_line_a_row(table, preset):
    rows = table(
        "learner,foreign,reference,context\n,Finger,,\np1,haus,house,my ___ .\n,haus,house,\n"
    )
    output = command(
        "predict_guesses", rows, "--train", table(GUESSES, "train.csv"), "--preset", preset
    )
    unknown, known, anonymous = map(json.loads, output.splitlines())
    assert len(unknown["top"]) == 50
    assert unknown["top"][0][0] == "finger"
    assert unknown["p_correct"] is None
    assert 0 < anonymous["p_correct"] < 1
    assert known["p_correct"] != anonymous["p_correct"]


def test_a_context_needs_its_gap(table):
    rows = table("foreign,guess,context\nhaus,house,my house\n")
    with pytest.raises(CommandError, match="line 2: The context must have one ___"):
        command("predict_guesses", rows, "--train", rows)


def test_evaluate_guesses_prints_the_papers_tables(table):
    output = command("evaluate_guesses", table(GUESSES), "--folds=2")
    assert "holding out learners, in 2 folds: 20 guesses" in output
    assert all(
        part in output
        for part in ("recall@25", "User-adapted", "Table 3", "Cognate", "Calibration", "AUC")
    )


def test_evaluating_a_course_with_no_play_says_why(course):
    with pytest.raises(CommandError, match="at least three HITs"):
        command("evaluate_guesses", "--course=german")
