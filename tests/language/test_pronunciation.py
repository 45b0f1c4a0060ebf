from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from language.letter_to_sound import sound_out
from language.lexicon import dictionary
from language.pronunciation import cmu_dictionary, pronounce


def test_the_dictionary_knows_homophones():
    assert pronounce("right") == pronounce("write") != pronounce("rate")


def test_given_ipa_beats_the_spelling():
    assert pronounce("haus", "ˈhaʊ̯s") == pronounce("house") != pronounce("haus", "haːs")


def test_a_new_word_is_read_as_an_english_speaker_would():
    assert sound_out("Mädchen") == ["M", "AE", "D", "CH", "AH", "N"]
    assert sound_out("blice") == ["B", "L", "AY", "S"]
    assert sound_out("книга") == []


def test_the_rules_get_most_phonemes_of_real_words_right():
    known = cmu_dictionary()
    words = [word for word in list(dictionary())[:20_000:10] if word in known]
    errors = sum(Levenshtein.distance(sound_out(word), known[word].split()) for word in words)
    assert errors / sum(len(known[word].split()) for word in words) < 0.2


@given(st.text(), st.text())
def test_any_text_has_a_pronunciation_made_of_phoneme_symbols(word, ipa):
    assert pronounce(word, ipa).isascii()
