from random import Random

import pytest

from comprehension.engine.bitext import Bitext
from comprehension.engine.game import IllegalMove, play_round
from comprehension.engine.history import History
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.normalisation import BLANK, COPY, normalise
from comprehension.engine.puzzle import Observed, puzzle_from
from comprehension.engine.rubric import judge
from language.vectors import best_similarity

BITEXT = Bitext(
    "Der Hund sieht Bahnhof Zyx", "The dog sees train station Qvw", "0-0 1-1 2-2 3-3 3-4 4-5"
)


@pytest.mark.parametrize(
    ("token", "guess", "feedback", "points"),
    [
        (1, " DOG! ", "correct", 10),
        (3, "station", "correct", 10),
        (1, "a big dog", "correct", 10),
        (1, "the a cat dog", "wrong", 0),
        (1, "", "blank", 0),
        (1, "inflation", "wrong", 0),
        (1, "dgo", "wrong", -1),
        (1, "puppy dgo", "wrong", -1),
        (1, "zyx", "wrong", 0),  # In the sentence, so not nonsense.
    ],
)
def test_the_rubric(token, guess, feedback, points):
    assert judge(BITEXT, {token: guess})[token] == (feedback, points)


def test_a_close_guess_earns_ten_times_its_similarity():
    points = pytest.approx(10 * best_similarity(["puppy"], ["dog"]), abs=0.01)
    assert judge(BITEXT, {1: "puppy"})[1] == ("close", points)


def test_a_guess_with_negative_similarity_costs_a_point():
    assert best_similarity(["sept"], ["dog"]) > 0 > best_similarity(["gmt"], ["dog"])
    assert judge(BITEXT, {1: "gmt"})[1] == ("wrong", -1)


def test_a_repeated_guess_costs_a_point_except_where_it_is_right():
    assert judge(BITEXT, {0: "dog", 1: "Dog"}) == {0: ("wrong", -1), 1: ("correct", 10)}


@pytest.mark.parametrize(
    ("guess", "normal"),
    [
        ("House", "house"),
        ("the little kitten", "little"),
        ("a huge qvw", "qvw"),
        ("Flüchtlinge", COPY),
        ("fluchtlinge", COPY),
        ("elephnat", "elephant"),
        ("qzxqzxqzx", BLANK),
        (" ?? ", BLANK),
        ("42", BLANK),
        ("men or poor refugees", "poor"),
    ],
)
def test_normalisation(guess, normal):
    assert normalise(guess, "Flüchtlinge", "the Qvw" if "qvw" in guess else "refugees") == normal


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({0: "a", 1: "b", 2: "?"}, "at least 3 of the 5"),
        ({0: "a", 1: "b", 9: "c"}, "no box"),
        ({0: "a", 1: "b", 2: "c" * 101}, "at most 100"),
    ],
)
def test_an_illegal_move_changes_nothing(typed, message):
    sentence = MacaronicSentence.start(BITEXT)
    with pytest.raises(IllegalMove, match=message):
        play_round(sentence, typed, "de", Random(0))
    assert sentence == MacaronicSentence.start(BITEXT)


def test_a_right_guess_stays_on_screen_and_becomes_context():
    sentence = MacaronicSentence.start(BITEXT)
    played = play_round(sentence, {1: "Dog", 2: "says", 3: "bank"}, "de", Random(0))
    assert [guess.normal for guess in played.guesses] == [BLANK, "dog", "says", "bank", BLANK]
    assert [clue.foreign for clue in played.clues] == ["Der"]

    references = {token: BITEXT.reference(token) for token in sentence.boxes}
    puzzle = puzzle_from("a", sentence.pieces(), references, History(), time=0)
    assert puzzle.context == (Observed(0, "the"), Observed(1, "dog"))
    assert [(slot.position, slot.foreign) for slot in puzzle.slots] == [
        (2, "sieht"),
        (3, "bahnhof"),
        (4, "zyx"),
    ]


def test_rewards_count_in_later_hits_and_rejections_only_in_their_own():
    history = History()
    history.record(1, 0, "hund", "hand", correct=False)
    history.record(1, 0, "hund", BLANK, correct=False)
    history.record(1, 0, "hund", "dog", correct=True)
    same, later = history.recall("hund", 0, hit=1), history.recall("hund", 0, hit=2)
    assert (same.rewarded, same.rejected) == (set(), {"hand"})
    assert (later.rewarded, later.rejected) == ({"dog"}, set())
