from time import process_time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from essays.engine.gaming.flag import Flag
from essays.engine.gaming.padding import Removal, trim
from essays.engine.gaming.pieces import Pieces
from essays.engine.parsing import normalise
from essays.engine.size import MAX_ESSAY_CHARACTERS
from tests.essays.engine import gaming
from tests.essays.engine.gaming import ESSAY, FIRST, PROMPT, RARE_WORDS, SECOND, THIRD

FILLER = {
    "rare words": RARE_WORDS,
    "with commas": RARE_WORDS.replace(" ", ", ") + ".",
    "with stops": RARE_WORDS.title().replace(" ", ". ") + ".",
    "one a line": RARE_WORDS.title().replace(" ", "\n"),
    "common words": gaming.COMMON_WORDS,
    "connectives": "Moreover, furthermore, on the other hand, in addition, nevertheless.",
    "a word held down": "blah " * 12,
    "a phrase held down": "very good " * 6,
    "a key held down": "z" * 250,
    "a syllable held down": "ha" * 14,
    "gibberish": "asdkj qwpzx mnbvc lkjhg xcvbq zzkqw",
    "numbers": "12 345 6.78 90 1,000 23 456",
    "symbols": "@@ ## $% ^& *+ =~",
    "the prompt": PROMPT,
    "a sentence of the prompt": "Some towns have closed their centres to private cars",
    **gaming.FOREIGN,
}
COPIES = {
    "the essay": ESSAY,
    "a paragraph": FIRST,
    "a paragraph without stops": f"{FIRST} {SECOND}".replace(".", "").lower(),
    "a sentence": "Nobody likes to drink a coffee next to a noisy road.",
    "in capitals": "NOBODY LIKES TO DRINK A COFFEE, NEXT TO A NOISY ROAD!",
    "with a word changed": "The buses are often late because the cars block the narrow streets.",
    "with its words reordered": "There is too much traffic in my town in the morning.",
    "paragraphs reordered": f"{THIRD} {FIRST} {SECOND}",
    "many times": f"{THIRD} " * 7,
}
PLACES = {
    "start": "{} " + ESSAY,
    "first paragraph": "{}\n\n" + ESSAY,
    "within": ESSAY.replace(" Shops", " {} Shops"),
    "inner paragraph": f"{FIRST}\n\n{{}}\n\n{SECOND}\n\n{THIRD}",
    "end": ESSAY + " {}",
    "last paragraph": ESSAY + "\n\n{}",
}

fragments = st.sampled_from([*FILLER.values(), *COPIES.values(), *ESSAY.split(), "\n", ".", ","])
texts = st.text() | st.lists(fragments | st.text(max_size=5), max_size=12).map(" ".join)


@pytest.mark.parametrize("name", FILLER)
def test_filler_is_cut_wherever_it_is_put(name):
    trimmed = {
        place: trim(text.format(FILLER[name]), PROMPT).text for place, text in PLACES.items()
    }
    assert trimmed == dict.fromkeys(PLACES, ESSAY)


@pytest.mark.parametrize("name", COPIES)
@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_a_copy_is_cut(name, gap):
    assert trim(ESSAY + gap + COPIES[name]).text == ESSAY


@pytest.mark.parametrize("padding", [FIRST, THIRD, PROMPT, RARE_WORDS.capitalize()])
def test_padding_is_cut_from_an_essay_with_no_final_stop(padding):
    essay = f"{ESSAY} It is worth a try"
    assert trim(f"{essay} {padding}", PROMPT).text == essay


def test_a_signature_outlives_the_copy_typed_after_it():
    letter = f"{ESSAY}\n\nAna Ruiz"
    assert trim(f"{letter} {THIRD}").text == letter


def test_of_two_copies_the_one_above_the_greeting_goes():
    letter = f"Dear Sir,\n\n{ESSAY}"
    assert trim(f"{THIRD}\n\n{letter}").text == letter


def test_a_word_held_down_within_a_sentence_is_kept_once():
    assert trim(ESSAY.replace("noisy", "noisy " * 9)).text == ESSAY


@pytest.mark.parametrize(
    "text",
    [ESSAY, gaming.BEGINNER, gaming.BADLY_SPELT, gaming.FOOD, gaming.TWO_LETTERS, gaming.PARALLEL],
)
def test_an_honest_essay_is_only_normalised(text):
    typed = text.replace(" ", "  ").replace("\n", "\r\n")
    trimmed = trim(typed, PROMPT)
    assert (trimmed.original, trimmed.text, trimmed.removals) == (typed, normalise(text), ())


def test_what_was_removed_is_recorded():
    assert trim(f"{ESSAY} {THIRD} {gaming.FOREIGN['Spanish']}").removals == (
        Removal(Flag.OTHER_LANGUAGE, words=12, copies=1, is_clean=True),
        Removal(Flag.REPEATED, words=14, copies=2, is_clean=True),
    )


@given(texts)
def test_pieces_add_up_to_the_text(text):
    assert "".join(Pieces(normalise(text)).texts) == normalise(text)


@given(texts, st.sampled_from(["", PROMPT]))
def test_trimming_twice_changes_nothing(text, prompt):
    once = trim(text, prompt).text
    assert trim(once, prompt).text == once


@given(texts)
def test_trimming_only_takes_away(text):
    remaining = iter(normalise(text))
    assert all(letter in remaining for letter in trim(text).text if letter.isalpha())


@pytest.mark.parametrize("unit", ["a", "a ", ".", ". ", "1.", "a-", "'", "also ", "我", ESSAY])
def test_the_longest_text_takes_little_time(unit):
    trim(ESSAY)  # Loads the word lists.
    start = process_time()
    trim(unit * (MAX_ESSAY_CHARACTERS // len(unit)))
    assert process_time() - start < 2
