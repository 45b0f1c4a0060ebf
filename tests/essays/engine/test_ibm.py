from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from essays.engine.slides import ibm, sentence_bags
from essays.engine.terms import keys_of, rows_in
from tests.essays.engine.corpus import parse

FORWARD, BACKWARD = ibm.Model1(ibm.FORWARD), ibm.Model1(ibm.BACKWARD)


def bags(*texts):
    return [sentence_bags.of_words(parse(text)) for text in texts]


def test_equation_4_worked_by_hand():
    # The known term is "rain". Rows: rain, unknown. Columns: rain, unknown, the empty word.
    table = np.array([[0.8, 0.1, 0.3], [0.2, 0.9, 0.7]], dtype=np.float32)
    model = {"terms": keys_of(["rain"]), "unigrams": np.full(2, 0.5), "log_table": np.log(table)}
    essays = bags("rain rain\n\nRain stops play")
    forward = (np.log((0.8 + 0.8 + 0.3) / 3) + 2 * np.log((0.2 + 0.2 + 0.7) / 3)) / 3
    backward = np.log((0.8 + 0.1 + 0.1 + 0.3) / 4)
    for direction, expected in (FORWARD, forward), (BACKWARD, backward):
        (measured,) = direction.measure(model, essays)
        assert measured == pytest.approx([expected, expected + np.log(2)], abs=1e-6)


@pytest.mark.parametrize("direction", [FORWARD, BACKWARD])
def test_training_matches_the_textbook_loops(direction, marked):
    essays = marked[0][:5]
    model = direction.learn([sentence_bags.of_words(essay) for essay in essays])
    unknown = len(model["terms"])
    pairs = []
    for essay in essays:
        rows = rows_in(model["terms"], keys_of(map(str.lower, essay.tokens)))
        pairs += pairwise([list(rows[a:b]) for a, b in essay.sentences][:: direction.direction])
    seen = Counter(target for _, targets in pairs for target in targets)
    unigrams = np.array([[seen[row] + 1] for row in range(unknown + 1)])
    unigrams = unigrams / unigrams.sum()
    table = np.tile(unigrams, unknown + 2)
    for _ in range(ibm.ITERATIONS):
        counts = np.tile(ibm.PRIOR_TARGETS * unigrams, unknown + 2)
        for sources, targets in pairs:
            for target in targets:
                choices = [*sources, unknown + 1]
                for source in choices:
                    counts[target, source] += table[target, source] / table[target, choices].sum()
        table = counts / counts.sum(axis=0)
    assert np.exp(model["log_table"].astype(float)) == pytest.approx(table, rel=0.01)


@pytest.mark.parametrize("direction", [FORWARD, BACKWARD])
def test_a_sentence_makes_its_usual_neighbour_likelier(direction):
    model = direction.learn(bags("Rain fell. Streets flooded.", "Bells rang. People cheered.") * 50)
    usual, odd = direction.measure(
        model, bags("Rain fell. Streets flooded.", "Rain fell. People cheered.")
    )
    assert usual[1] > 0 > odd[1]


def test_no_sentence_is_paired_with_another_essays():
    essays = bags("Rain fell.", "", "Rain fell. Streets flooded.", "Streets flooded.")
    for direction in FORWARD, BACKWARD:
        measured = direction.measure(direction.learn(essays), essays)
        assert np.isnan(measured[:, 0]).tolist() == [True, True, False, True]
