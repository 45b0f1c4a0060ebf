from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comprehension.engine.bitext import BadSentence, Bitext
from comprehension.engine.macaronic import Clue, MacaronicSentence
from language.lexicon import frequency

VERB_LAST = Bitext("Er hat das Buch gelesen .", "He has read the book .", "0-0 1-1 2-3 3-4 4-2 5-5")


def display(sentence):
    return " ".join(f"[{p.text}]" if p.kind == "box" else p.text for p in sentence.pieces())


def test_a_word_is_shown_as_english_only_if_it_equals_its_own_translation():
    bitext = Bitext("Gift im hotel , 3 Mal", "poison in Hotel , 3 gift", "0-0 1-1 2-2 3-3 4-4 5-5")
    sentence = MacaronicSentence.start(bitext)
    assert display(sentence) == "[Gift] [im] hotel , 3 [Mal]"
    assert sentence.pieces()[2].kind == "english"


def test_every_word_of_a_phrase_has_the_whole_translation_as_reference():
    bitext = Bitext("ein bisschen Bahnhof", "some train station", "0-0 1-0 2-1 2-2")
    assert [bitext.reference(token) for token in bitext.boxes] == ["some", "some", "train station"]
    sentence = MacaronicSentence.start(bitext)
    assert sentence.click(1) == Clue("translation", "ein bisschen", "some")
    assert display(sentence) == "some [Bahnhof]"


def test_an_unlinked_word_has_no_box_and_goes_with_a_neighbour():
    sentence = MacaronicSentence.start(Bitext("Komm doch her", "do come here", "0-1 2-2"))
    assert display(sentence) == "[Komm] doch [her]"
    assert sentence.bitext.reference(0) == "come"
    sentence.click(2)
    assert display(sentence) == "[Komm] here"
    sentence.click(0)
    assert display(sentence) == "do come here"


def test_unlinked_punctuation_stays_where_it_is():
    sentence = MacaronicSentence.start(Bitext("Anna! es sah .", "Anna saw it .", "0-0 1-2 2-1"))
    while sentence.boxes:
        sentence.click(sentence.boxes[-1])
    assert display(sentence) == "Anna! saw it ."


def test_a_word_linked_only_to_punctuation_has_no_box():
    assert Bitext("Ja dass", "yes ,", "0-0 1-1").boxes == [0]


def test_a_phrase_out_of_order_moves_first_and_is_translated_next():
    sentence = MacaronicSentence.start(VERB_LAST)
    assert sentence.click(4) == Clue("reordering", "gelesen")
    assert display(sentence) == "[Er] [hat] [gelesen] [das] [Buch] ."
    assert sentence.click(4) == Clue("translation", "gelesen", "read")
    assert sentence.click(3).kind == "translation"


def test_the_parts_of_a_split_verb_are_brought_together():
    bitext = Bitext("Sie ruft ihn an", "She calls him", "0-0 1-1 3-1 2-2")
    sentence = MacaronicSentence.start(bitext)
    sentence.click(3)
    assert display(sentence) == "[Sie] [ruft] [an] [ihn]"


@pytest.mark.parametrize(("words", "clues"), [(1, 1), (4, 1), (5, 2), (9, 3), (11, 4)])
def test_a_third_of_the_remaining_words_are_clicked(words, clues):
    links = " ".join(f"{n}-{n}" for n in range(words))
    sentence = MacaronicSentence.start(Bitext("wort " * words, "word " * words, links))
    assert len(sentence.reveal_clues(lambda word: 1, Random(0))) == clues


def test_clues_are_drawn_in_proportion_to_frequency():
    bitext, random = Bitext("und oder", "and or", "0-0 1-1"), Random(0)
    drawn = Counter(
        MacaronicSentence.start(bitext)
        .reveal_clues(lambda w: frequency(w, "de"), random)[0]
        .foreign
        for _ in range(2000)
    )
    share = frequency("und", "de") / (frequency("und", "de") + frequency("oder", "de"))
    assert drawn["und"] / 2000 == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize(("links", "message"), [("0:0", "look like"), ("0-2", "past the end")])
def test_bad_links_are_explained(links, message):
    with pytest.raises(BadSentence, match=message):
        Bitext("ein Haus", "a house", links)


@given(st.permutations(range(6)), st.randoms(use_true_random=False))
def test_clicking_everything_ends_in_english_order(places, random):
    english = [f"e{n}" for n in range(6)]
    links = " ".join(f"{i}-{j}" for i, j in enumerate(places))
    sentence = MacaronicSentence.start(Bitext("a b c d e f", " ".join(english), links))
    while sentence.boxes:
        sentence.click(random.choice(sentence.boxes))
    assert [piece.text for piece in sentence.pieces()] == english


tokens = st.lists(st.sampled_from(["ab", "cd", "same", ",", "7"]), min_size=6, max_size=6)
any_links = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=10)


@given(tokens, tokens, any_links, st.randoms(use_true_random=False))
def test_any_links_give_a_hit_that_ends_and_can_be_resumed(foreign, english, links, random):
    bitext = Bitext(" ".join(foreign), " ".join(english), " ".join(f"{i}-{j}" for i, j in links))
    sentence, rounds = MacaronicSentence.start(bitext), 0
    while sentence.boxes:
        assert sorted(p.token for p in sentence.pieces() if p.kind == "box") == sentence.boxes
        sentence.reveal_clues(lambda word: 1, random)
        assert MacaronicSentence.resume(bitext, sentence.state()) == sentence
        rounds += 1
    assert rounds <= 2 * len(bitext.boxes)
    assert sorted(sentence.order) == list(range(6))
