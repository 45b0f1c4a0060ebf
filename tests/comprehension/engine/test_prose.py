import pytest
from hypothesis import given
from hypothesis import strategies as st

from comprehension.engine.prose import as_written, prose
from comprehension.engine.tokens import tokenise


@pytest.mark.parametrize(
    "sentence",
    [
        "„Wie geht’s?“, fragt Anna (leise).",
        "»Komm«, sagte er, »es ist spät.«",
        "„Sie rief ‚Halt!‘ und ging.“",
        'He said, "Come in," and then "sit".',
        "“Come,” he said, “and see the ‘big’ one.”",
        'She said, "come in".',
        "Bleib hier!“ rief sie.",
        'We must go," he said, "at once.',
        "The boys' dog isn't Hans’ dog.",
        "Ein- und Ausgang, E-Mail - alles da.",
        "Bei -5,5° fährt er 30 km/h [sic], also 10% weniger...",
        'It rained. “Where?” "Here."',
        "¿Cuesta $5? ¡No!",
        "我喜欢茶。",
    ],
)
def test_a_sentence_comes_back_as_it_was_typed(sentence):
    assert prose(tokenise(sentence)) == sentence


def test_what_another_tokeniser_parted_is_joined():
    assert as_written("Anna 's dog does n't like l' eau .") == "Anna's dog doesn't like l'eau."


def test_an_abbreviation_and_its_sentence_share_a_full_stop():
    assert as_written("Er kam um 9.30 a.m. .") == "Er kam um 9.30 a.m."


@given(st.lists(st.text("a„“'\",!(-", min_size=1, max_size=2)))
def test_only_spaces_are_ever_added(tokens):
    assert prose(tokens).replace(" ", "") == "".join(tokens)
