from hypothesis import given
from hypothesis import strategies as st

from comprehension.engine.adaptation import (
    Word,
    caution,
    choose_foreign,
    choose_sentence,
    expected_misses,
    is_due,
)
from comprehension.engine.bitext import Bitext
from comprehension.engine.history import History
from comprehension.engine.mixing import mixed

DAY = 24 * 3600
PHRASES = st.dictionaries(
    st.integers(), st.lists(st.builds(Word, st.floats(0, 1), st.booleans()), min_size=1, max_size=3)
)
MILK = Bitext(
    "Anna hat die kalte Milch getrunken .",
    "Anna has drunk the cold milk .",
    "0-0 1-1 2-3 3-4 4-5 5-2 6-6",
)


@given(PHRASES, st.floats(0.5, 0.99))
def test_the_target_is_kept_and_no_further_phrase_would_fit(phrases, target):
    kept = choose_foreign(phrases, target)
    allowed = (1 - target) * sum(map(len, phrases.values()))
    left = allowed - sum(expected_misses(phrases[key]) for key in kept)
    assert left >= -1e-9
    assert all(expected_misses(phrases[key]) > left - 1e-9 for key in phrases.keys() - kept)


def test_a_word_that_is_due_goes_before_one_that_is_a_little_easier():
    phrases = {"easier": [Word(0.65)], "due": [Word(0.6, is_due=True)], "hard": [Word(0.1)]}
    assert choose_foreign(phrases, target=0.85) == {"due"}


def test_a_word_is_due_once_told_and_again_when_it_fades():
    history = History("de")
    assert not is_due(history.recall("milch", 0))
    history.record_click(0, "milch", "milk")
    assert is_due(history.recall("milch", 60))
    history.record(1, 120, "milch", "milk", correct=True)
    assert not is_due(history.recall("milch", 180))
    assert is_due(history.recall("milch", 2 * DAY))


def test_a_click_shows_that_a_word_once_guessed_is_no_longer_known():
    history = History("de")
    history.record(1, 0, "milch", "milk", correct=True)
    history.record_click(DAY, "milch", "milk")
    memory = history.recall("milch", DAY)
    assert (memory.rewarded, memory.revealed) == (set(), {"milk"})


def test_many_clicks_make_pages_easier_but_none_never_make_them_harder():
    assert caution(clicks=0, expected=30) == 1
    phrases = {n: [Word(0.7)] for n in range(20)}
    wary = choose_foreign(phrases, 0.85, caution(clicks=70, expected=30))
    assert 0 < len(wary) < len(choose_foreign(phrases, 0.85))


def test_the_game_takes_the_richest_sentence_within_the_target_or_else_the_nearest():
    easy, rich, hard, harder = [Word(1)] * 2, [Word(0.9)] * 5, [Word(0.5)] * 9, [Word(0.2)] * 3
    assert choose_sentence([(words, 0.85) for words in (easy, rich, hard)]) == 1
    assert choose_sentence([(words, 0.85) for words in (harder, hard)]) == 1


def test_word_order_follows_the_language_that_most_words_are_in():
    def text(*tokens):
        return " ".join(p.text for p in mixed(MILK, [MILK.phrase_of[token] for token in tokens]))

    assert text() == "Anna has drunk the cold milk ."
    assert text(4, 5) == "Anna has getrunken the cold Milch ."
    assert text(1, 2, 4, 5) == "Anna hat die cold Milch getrunken ."


@given(st.sets(st.sampled_from(MILK.boxes)))
def test_exactly_the_chosen_words_stay_foreign(tokens):
    pieces = mixed(MILK, [MILK.phrase_of[token] for token in tokens])
    assert sorted(piece.token for piece in pieces if piece.kind == "box") == sorted(tokens)
    assert len(pieces) == len(MILK.foreign)
