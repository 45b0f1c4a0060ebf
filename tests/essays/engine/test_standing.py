import numpy as np

from essays.engine.metrics import spearman
from essays.engine.standing import standing, to_mark_next
from tests.essays.engine.corpus import STRONG, parse


def test_orders_essays_without_marks(marked):
    essays, marks = marked
    assert spearman(marks, standing(essays)) > 0.85


def test_misspelling_does_not_pass_for_rich_vocabulary():
    text = " ".join(STRONG[:3])
    misspelt = text.replace("journey", "jorney").replace("village", "vilage")
    right, wrong = standing([parse(text), parse(misspelt)])
    assert right > wrong


def test_odd_texts_and_tiny_classes_have_a_standing(oddities, marked):
    assert np.isfinite(standing(oddities)).all()
    assert standing(marked[0][:1], [(marked[0][0], 3)])[0] == standing(marked[0])[0]
    assert standing([]).shape == (0,)


def test_each_mark_moves_the_order_from_the_prior(marked):
    essays, marks = marked
    # A teacher with the opposite taste.
    agreement = [
        spearman(marks, standing(essays, [(essays[n], -marks[n]) for n in range(count)]))
        for count in (0, 7, 30)
    ]
    assert agreement == sorted(agreement, reverse=True)
    assert agreement[-1] < agreement[0] - 0.3
    assert not np.allclose(standing(essays, [(essays[0], 3), (essays[1], 0)]), standing(essays))


def test_the_first_suggestions_span_the_class(marked):
    essays, marks = marked
    first = [marks[row] for row in to_mark_next(essays, [], 3)]
    assert min(first) <= 1
    assert max(first) >= 5


def test_suggestions_carry_on_as_they_are_followed(marked):
    essays = marked[0]
    first, second = to_mark_next(essays, [], 2)
    others = essays[:first] + essays[first + 1 :]
    assert others[to_mark_next(others, [essays[first]], 1)[0]] == essays[second]


def test_no_essay_is_suggested_twice(marked):
    assert sorted(to_mark_next(marked[0][:1] * 4, [], 10)) == [0, 1, 2, 3]
    assert to_mark_next([], marked[0], 10) == []
