"""The game's rules, over whole games of any guesses."""

from collections import Counter
from contextlib import suppress
from copy import deepcopy
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comprehension.engine.bitext import Bitext
from comprehension.engine.game import MAX_GUESS_LENGTH, IllegalMove, boxes_required, play_round
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.rubric import FULL_POINTS, Earnings

FOREIGN, ENGLISH = "Hund trinkt kalte Milch gern", "dog drinks cold milk gladly"
bitexts = st.permutations(range(5)).map(
    lambda places: Bitext(FOREIGN, ENGLISH, " ".join(f"{i}-{j}" for i, j in enumerate(places)))
)
words = st.sampled_from([*ENGLISH.split(), "puppy", "water", "Milch", "xqzt"])


@settings(max_examples=25)
@given(bitexts, st.data())
def test_any_game_ends_and_pays_no_word_more_than_once(bitext, data):
    sentence, earnings, paid = MacaronicSentence.start(bitext), Earnings(), Counter()
    for _ in range(2 * len(bitext.boxes)):
        if not (boxes := sentence.boxes):
            break
        typed = {box: data.draw(words | words | st.text(max_size=5)) for box in boxes}
        typed |= {box: data.draw(words) for box in boxes[: boxes_required(sentence)]}
        played = play_round(sentence, typed, "de", Random(0), earnings)
        assert sorted(guess.token for guess in played.guesses) == boxes
        assert set(sentence.boxes) <= set(boxes)
        for guess in played.guesses:
            assert guess.points >= -1
            paid[guess.token] += max(guess.points, 0)
            if guess.feedback == "correct":
                assert guess.token not in sentence.boxes
                assert paid[guess.token] == pytest.approx(FULL_POINTS)
    assert not sentence.boxes
    assert max(paid.values()) <= FULL_POINTS + 1e-9


@given(
    bitexts,
    st.dictionaries(st.integers(0, 5), words | st.sampled_from(["", "?", "a" * 101])),
)
def test_a_round_is_played_if_it_keeps_the_rules_and_otherwise_changes_nothing(bitext, typed):
    sentence = MacaronicSentence.start(bitext)
    before = deepcopy(sentence.state())
    filled = sum(text.isalpha() for text in typed.values())
    is_short = all(len(text) <= MAX_GUESS_LENGTH for text in typed.values())
    with suppress(IllegalMove):
        play_round(sentence, typed, "de", Random(0), Earnings())
    assert (sentence.state() != before) == (5 not in typed and filled >= 3 and is_short)
