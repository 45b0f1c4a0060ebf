from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from comprehension import play
from comprehension.insights import counting, tallies
from comprehension.models import FirstGuess, Guess, Hit, Sentence
from comprehension.models.insights import DayTally, WordTally
from lms import registry
from tests.comprehension.insights.playing import enrol, play_through
from tests.helpers import command


def derived():
    kinds = {
        FirstGuess: counting.FirstGuessRow,
        DayTally: counting.DayRow,
        WordTally: counting.WordRow,
    }
    return [set(table.objects.values_list(*row._fields)) for table, row in kinds.items()]


def forget():
    for table in (FirstGuess, DayTally, WordTally):
        table.objects.all().delete()


def test_only_guesses_before_any_clue_are_first_tries(learner, sentence):
    first = play_through(learner, sentence, gern="grain", kalte="", milch="mulch")
    play_through(learner, sentence, kalte="kite")
    day = DayTally.objects.get()
    assert (day.day, day.sentences, day.tries, day.right) == (timezone.localdate(), 2, 8, 4)
    assert day.rounds > first.rounds_played > 1
    words = {w.word: (w.tries, w.right, w.was_right, w.guess) for w in WordTally.objects.all()}
    assert (words["gern"], words["kalte"]) == ((2, 1, True, "gladly"), (2, 0, False, "kite"))


def test_counting_again_gives_what_counting_as_they_played_gave(course, sentence):
    learners = enrol(course, 2)
    for guess in ("grain", "", "gladly"):
        for learner in learners:
            play_through(learner, sentence, gern=guess, kalte="kite")
    before = derived()
    forget()
    tallies.recount([learner.pk for learner in learners])
    assert derived() == before


def test_a_recount_follows_rescored_guesses(learner, sentence):
    play_through(learner, sentence, gern="happily")
    Guess.objects.filter(typed="happily").update(feedback="correct")
    tallies.recount([learner.pk])
    assert (DayTally.objects.get().right, WordTally.objects.get(word="gern").was_right) == (4, True)


def test_merged_learners_have_one_tally(course, sentence):
    kept, duplicate = enrol(course, 2)
    play_through(duplicate, sentence, gern="grain")
    play_through(kept, sentence)
    registry.call(registry.Hook.BEFORE_MERGE, kept, duplicate)
    for table in (Hit, FirstGuess, DayTally, WordTally):
        table.objects.update(learner=kept)
    registry.call(registry.Hook.AFTER_MERGE, kept)
    assert (DayTally.objects.get().sentences, WordTally.objects.get(word="gern").tries) == (2, 2)
    assert not FirstGuess.objects.filter(hit=kept.hits.last()).exists()


def test_an_upgrade_counts_the_play_that_came_before_it(learner, sentence):
    play_through(learner, sentence, gern="grain")
    before = derived()
    forget()
    command("migrate")
    assert derived() == before


@pytest.mark.django_db(transaction=True)
def test_rounds_submitted_at_once_are_all_counted(learner, sentence):
    copies = [
        Sentence.objects.create(text=sentence.text, is_playable=True, **sentence.wording._asdict())
        for _ in range(4)
    ]
    together = Barrier(len(copies))

    def submit(hit):
        together.wait()
        try:
            play.submit(hit, 1, {1: "drinks", 2: "cold", 3: "milk", 4: "gladly"})
        finally:
            connection.close()

    with ThreadPoolExecutor(len(copies)) as pool:
        list(pool.map(submit, [play.start_hit(learner, copy) for copy in copies]))
    assert (DayTally.objects.get().right, WordTally.objects.get(word="gern").tries) == (16, 4)


GUESS = st.tuples(st.sampled_from(["Haus", "haus,", "gern"]), st.sampled_from(["correct", "wrong"]))
ROUND = st.tuples(st.integers(1, 3), st.integers(1, 2), st.lists(GUESS, min_size=1, max_size=3))


@given(st.lists(ROUND, max_size=8))
def test_folding_round_by_round_is_folding_all_at_once(rounds):
    began = datetime(2026, 1, 1, tzinfo=UTC)
    played = [
        [
            counting.Played(1, hit % 2, 1, hit, n, began + timedelta(hours=9 * i), w, "it", f, f)
            for w, f in guesses
        ]
        for i, (hit, n, guesses) in enumerate(rounds)
    ]
    for fold in (counting.first_guesses, counting.days, counting.words):
        rows = set()
        for guesses in played:
            rows = fold(rows, guesses)
        assert rows == fold((), [guess for guesses in played for guess in guesses])
