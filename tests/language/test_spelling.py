import pytest

from language.spelling import american, is_slip, is_word, words_one_slip_from

BOTH_SPELLINGS = """colour/color neighbourhood/neighborhood favourite/favorite realise/realize
organisations/organizations analysed/analyzed centre/center kilometres/kilometers centred/centered
travelled/traveled jewellery/jewelry fulfil/fulfill licence/license practising/practicing
catalogue/catalog programme/program encyclopaedia/encyclopedia foetus/fetus learnt/learned
spelt/spelled grey/gray mum/mom mum's/mom's tyres/tires ploughed/plowed maths/math"""
DIFFERENT_WORDS = """four/for tour/tor pour/por our/or scour/scor prise/prize filled/filed
acre/acer timbre/timber shoe/she poet/pet advice/advise morning/mourning"""


@pytest.mark.parametrize(("pairs", "same"), [(BOTH_SPELLINGS, True), (DIFFERENT_WORDS, False)])
def test_only_spellings_of_one_word_share_a_form(pairs, same):
    for pair in pairs.split():
        assert (len(set(map(american, pair.split("/")))) == 1) == same, pair


def test_typos_that_are_common_on_the_web_are_not_words():
    assert not any(map(is_word, ["teh", "recieve", "freind"]))
    assert all(map(is_word, ["hose", "louse", "colour", "color", "1990"]))


def test_a_slip_is_one_edit_or_one_swap():
    assert all(is_slip(typed, "house") for typed in ["hous", "housse", "houze", "hosue"])
    assert not any(is_slip(typed, "house") for typed in ["house", "hoosse", "haus"])
    assert words_one_slip_from("teh")[0] == "the"
