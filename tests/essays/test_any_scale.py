"""What holds of every scale, whatever its numbers or labels."""

from contextlib import suppress
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from essays.marking.marks import checked_mark
from essays.models import Scale


@st.composite
def numbered(draw):
    """A scale, with its marks as a teacher types them."""
    lowest = draw(st.decimals(-100, 100, places=1))
    step = Decimal(draw(st.sampled_from(["0.01", "0.1", "0.25", "0.3", "0.5", "1", "5"])))
    marks = [str(lowest + n * step) for n in range(draw(st.integers(2, 21)))]
    return Scale(minimum=float(marks[0]), maximum=float(marks[-1]), step=float(step)), marks


@st.composite
def labelled(draw):
    names = st.text("AbÜß+-12", min_size=1, max_size=3)
    labels = draw(st.lists(names, min_size=2, max_size=8, unique_by=str.casefold))
    return Scale(minimum=0, maximum=len(labels) - 1, step=1, labels=labels), labels


@given(numbered() | labelled())
def test_every_mark_is_read_in_order_and_as_it_is_shown(drawn):
    scale, marks = drawn
    values = list(map(scale.read_mark, marks))
    assert values == sorted(set(values))
    assert (values[0], values[-1]) == (scale.minimum, scale.maximum)
    assert [scale.read_mark(scale.show_mark(value).swapcase()) for value in values] == values


@given(numbered(), st.integers(0, 100), st.floats(0.01, 0.99))
def test_nothing_between_steps_or_beyond_the_ends_is_a_mark(drawn, place, share):
    scale, marks = drawn
    between = float(marks[place % len(marks)]) + share * scale.step
    for given_mark in (between, scale.minimum - scale.step, scale.maximum + scale.step):
        with pytest.raises(ValidationError, match="Marks on this scale"):
            scale.read_mark(given_mark)


@given(numbered() | labelled(), st.floats() | st.integers() | st.text() | st.booleans() | st.none())
def test_anything_is_a_mark_on_the_scale_or_is_refused(drawn, typed):
    scale, marks = drawn
    allowed = set(map(scale.read_mark, marks))
    with suppress(ValidationError):
        assert scale.read_mark(typed) in allowed


@given(numbered() | labelled(), st.data())
def test_the_mean_of_criteria_lies_among_them(drawn, data):
    scale, marks = drawn
    scale.criteria = ["Grammar", "Ideas", "Style"]
    typed = {name: data.draw(st.sampled_from(marks)) for name in scale.criteria}
    mark = checked_mark(scale, None, typed)
    assert min(mark.criteria.values()) <= mark.value <= max(mark.criteria.values())


@given(labelled(), st.lists(st.floats(-20, 20)))
def test_a_higher_score_never_gets_a_lower_label(drawn, scores):
    scale, labels = drawn
    places = [labels.index(scale.label_for(score)) for score in sorted(scores)]
    assert places == sorted(places)
