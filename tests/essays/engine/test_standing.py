import numpy as np

from essays.engine.metrics import spearman
from essays.engine.standing import standing
from tests.essays.engine.corpus import STRONG, parse


def test_orders_essays_without_marks(marked):
    essays, marks = marked
    assert spearman(marks, standing(essays, [])) > 0.85


def test_misspelling_does_not_pass_for_rich_vocabulary():
    text = " ".join(STRONG[:3])
    misspelt = text.replace("journey", "jorney").replace("village", "vilage")
    right, wrong = standing([parse(text), parse(misspelt)], [])
    assert right > wrong


def test_odd_texts_and_tiny_classes_have_a_standing(oddities, marked):
    assert np.isfinite(standing(oddities, [])).all()
    assert standing(marked[0][:1], [3])[0] == standing(marked[0], [])[0]
    assert standing([], []).shape == (0,)
