from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comprehension.engine.bitext import Bitext
from comprehension.engine.game import IllegalMove, mark_guesses, play_round
from comprehension.engine.history import History
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.normalisation import BLANK, COPY, normalise
from comprehension.engine.puzzle import Observed, puzzle_from
from comprehension.engine.rubric import Earnings, judge
from language.lexicon import words_in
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
        (1, "xqzt", "wrong", -1),
        (1, "a xqzt", "wrong", -1),
        (1, "inflaton", "wrong", 0),
        (1, "zyx", "wrong", 0),  # In the sentence, so not nonsense.
    ],
)
def test_the_rubric(token, guess, feedback, points):
    assert judge(BITEXT, {token: guess})[token] == (feedback, points)


def marked(typed, reference, foreign="Wort", synonyms=()):
    links = " ".join(f"0-{n}" for n in range(len(reference.split())))
    return mark_guesses(Bitext(foreign, reference, links, {0: synonyms}), {0: typed}, Earnings())[0]


@pytest.mark.parametrize(
    ("typed", "reference", "normal"),
    [
        ("colour", "color", "color"),
        ("realize", "realise", "realise"),
        ("the town centre", "town center", "center"),
        ("hosue", "house", "house"),
        ("teh", "the", "the"),
        ("recieve", "receive", "receive"),
        ("teh house", "house", "house"),
        ("cetnre", "center", "center"),
        ("squirel", "a squirrel", "squirrel"),
        ("dont", "don't", "don't"),
        ("cafe", "café", "café"),
        ("ice cream", "ice-cream", "ice-cream"),
        ("apple-tree", "apple tree", "apple"),
        ("a house", "the house", "house"),
        ("House.", "the house", "house"),
        ("to run", "run", "run"),
        ("he runs", "runs", "runs"),
        ("he is sitting down", "is sitting", "sitting"),
        ("I am", "am", "am"),
        ("to be", "be", "be"),
        ("to him", "him", "him"),
        ("in", "in the", "in"),
        ("in front of", "in front of", "front"),
        ("railway station", "train station", "station"),
        ("the old town hall", "old town hall", "town"),
        ("more or less", "more or less", "more"),
        ("time", "the time", "time"),
    ],
)
def test_what_counts_as_right(typed, reference, normal):
    guess = marked(typed, reference)
    assert (guess.feedback, guess.points, guess.normal) == ("correct", 10, normal)


@pytest.mark.parametrize(
    ("typed", "reference", "foreign"),
    [
        ("four", "for", "für"),
        ("tor", "tour", "Reise"),
        ("horse", "house", "Haus"),
        ("hose", "house", "Haus"),
        ("hoosse", "house", "Haus"),
        ("Musik", "music", "Musik"),
        ("Milch", "milk", "Milch"),
        ("elefant", "elegant", "Éléfant"),
        ("télévision", "television", "télévision"),
        ("ix", "in", "im"),
        ("1991", "1990", "neunzig"),
    ],
)
def test_another_word_or_a_copy_is_not_a_typo(typed, reference, foreign):
    assert marked(typed, reference, foreign).feedback != "correct"


@pytest.mark.parametrize(
    ("typed", "reference"),
    [
        ("dog cat house", "house"),
        ("dog house", "house"),
        ("house dog", "the house"),
        ("home, house", "house"),
        ("house/home", "house"),
        ("house or home", "house"),
        ("house and home", "house"),
        ("house (building)", "house"),
        ("big, dog", "dog"),
        ("black white", "white"),
        ("not good", "good"),
        ("home building flat", "house"),
        ("car bus station", "train station"),
        ("a the", "the"),
        ("he she it", "it"),
        ("in on", "on"),
        ("the", "the house"),
        ("is", "is sitting"),
        ("the", "in the"),
    ],
)
def test_a_list_or_a_mere_article_earns_nothing(typed, reference):
    guess = marked(typed, reference)
    assert (guess.feedback, guess.points) == ("wrong", 0)


def test_a_phrase_is_one_try_at_its_main_word():
    assert marked("the house", "the").feedback != "correct"
    assert marked("big dog", "big").points == marked("dog", "big").points


@pytest.mark.parametrize("typed", ["begins", "he begins", "begnis", "sets off", "set off"])
def test_the_teachers_synonyms_count_as_the_reference(typed):
    guess = marked(typed, "is starting", synonyms=["Begins", "sets off", "set off"])
    assert (guess.feedback, guess.normal) == ("correct", "starting")
    assert marked(typed, "is starting").feedback != "correct"


def test_a_typo_of_a_near_guess_is_judged_as_that_guess():
    typo, meant = marked("pupy", "dog"), marked("puppy", "dog")
    assert (typo.feedback, typo.points, typo.normal) == ("close", meant.points, "puppy")


WORDS = st.sampled_from(["the", "a", "to", "or", "is", "hosue", "house", "home", "colour", "9"])


@given(st.lists(WORDS | st.text(max_size=4), max_size=4), st.lists(WORDS, min_size=1, max_size=3))
def test_a_right_guess_has_a_word_of_the_reference_as_its_normal_form(typed, reference):
    guess = marked(" ".join(typed), " ".join(reference), synonyms=["home", "?"])
    assert (guess.feedback == "correct") == (guess.points == 10)
    assert guess.feedback != "correct" or guess.normal in words_in(guess.reference)


@given(st.lists(st.sampled_from(["dog", "cat", "house", "home"]), min_size=2), st.data())
def test_no_list_of_nouns_earns_a_point(nouns, data):
    between = data.draw(st.sampled_from([" ", ", ", "/", " or ", ";", " - ", "-", "|"]))
    assert marked(between.join(nouns), "house").points <= 0


def test_a_close_guess_earns_ten_times_its_similarity():
    points = pytest.approx(10 * best_similarity(["puppy"], ["dog"]), abs=0.01)
    assert judge(BITEXT, {1: "puppy"})[1] == ("close", points)


@given(st.lists(st.sampled_from(["puppy", "cat", "dog", "gmt", "inflation", ""]), min_size=1))
def test_a_word_earns_what_its_best_guess_is_worth_however_often_it_is_tried(tries):
    earnings = Earnings()
    paid = [mark_guesses(BITEXT, {1: typed}, earnings)[0].points for typed in tries]
    best = max(0, *(judge(BITEXT, {1: typed})[1].points for typed in tries))
    assert sum(points for points in paid if points > 0) == pytest.approx(best)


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
        play_round(sentence, typed, "de", Random(0), Earnings())
    assert sentence == MacaronicSentence.start(BITEXT)


def test_a_right_guess_stays_on_screen_and_becomes_context():
    sentence = MacaronicSentence.start(BITEXT)
    played = play_round(sentence, {1: "Dog", 2: "says", 3: "bank"}, "de", Random(0), Earnings())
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
