import json
import math
from pathlib import Path

import numpy as np
import pytest

from comprehension.engine.metrics import correlations_differ, outcomes, summarise
from comprehension.engine.presets import PRESETS
from comprehension.engine.puzzle import Example, Puzzle, Slot
from comprehension.engine.splits import CannotSplit, later_hits, splits
from comprehension.engine.stored import from_stored
from comprehension.engine.training import vocabulary_for
from comprehension.engine.vocabulary import MIN_CANDIDATES
from tests.comprehension.engine import tiny

MODEL = tiny.model(personal={"a": np.array([3.0, 0, 0, 0, 0, 0])})


def example(learner="a", hit=0, foreign="haus", typed="house", normal=None):
    return Example(
        Puzzle(learner, (Slot(0, foreign, ("house",)),)),
        (normal or typed,),
        (typed,),
        hit,
        (typed.lower() == "house",),
    )


def test_a_learners_own_weights_add_to_the_shared_ones():
    for learner, weights in [("a", tiny.WEIGHTS + np.eye(6)[0] * 3), ("new", tiny.WEIGHTS)]:
        puzzle = tiny.puzzle(2, 3, learner=learner)
        predicted = np.array([prediction.marginals for prediction in MODEL.predict(puzzle)])
        assert predicted == pytest.approx(tiny.marginals(puzzle, weights), abs=1e-3)


def test_a_model_stored_in_format_1_still_predicts_the_same():
    stored = json.loads((Path(__file__).parent / "released" / "format-1.json").read_text())
    arrays = {name: np.array(values) for name, values in stored["arrays"].items()}
    loaded = from_stored(stored["settings"], arrays)
    puzzle = tiny.puzzle(0, 2, 3)
    assert [p.top(6) for p in loaded.predict(puzzle)] == [p.top(6) for p in MODEL.predict(puzzle)]


def test_the_top_guesses_are_words_and_sum_to_one():
    top = MODEL.predict(tiny.puzzle(0))[0].top(50)
    assert top[0][0] == "house"
    assert {word for word, _ in top} == set(tiny.WORDS[2:])
    assert sum(chance for _, chance in top) == pytest.approx(1)


def test_a_new_reference_is_a_candidate_for_its_own_word_only():
    new, old = Puzzle("a", (Slot(0, "wasser", ("water",)),)), tiny.puzzle(0)
    together = dict(MODEL.predict_all([new, old]))
    assert together[0][0].top(1)[0][0] == "water"
    assert together[1][0].p_correct == pytest.approx(MODEL.predict(old)[0].p_correct)


def test_any_word_of_the_reference_is_right_and_no_reference_gives_no_chance():
    slots = Slot(0, "x", ("garden", "house")), Slot(9, "x")
    phrase, unknown = MODEL.predict(Puzzle("a", slots))
    assert phrase.p_correct == pytest.approx(phrase.chance_of("garden") + phrase.chance_of("house"))
    assert unknown.p_correct is None


def test_the_vocabulary_holds_guesses_and_references_and_is_topped_up():
    vocabulary = vocabulary_for([example(typed="zeppelin")], PRESETS["paper"], ["An okapi."])
    assert len(vocabulary) == MIN_CANDIDATES + 2
    assert {"zeppelin", "house", "okapi", "the", "<BLANK>", "<COPY>"} <= set(vocabulary.words)
    pmi = vocabulary.pmi.adjacent[:, [vocabulary.ids["and"]]].toarray()[:, 0]
    assert pmi[0] == pmi[1] == pytest.approx(pmi[2:].mean())


def test_recall_counts_guesses_as_typed_and_leaves_out_blanks():
    typed = [("House", "house"), ("mouse", "mouse"), ("hosue", "house"), ("", "<BLANK>")]
    summary = summarise(
        outcomes(MODEL, [example(typed=raw, normal=normal) for raw, normal in typed])
    )
    assert summary["recall_at_1"] == pytest.approx(1 / 3)
    assert summary["recall_at_25"] == pytest.approx(2 / 3)
    assert summary["share_right"] == 1 / 4
    assert summary["expected_qc"] is None  # Every prediction is the same.


def test_fishers_test_on_a_worked_example():
    z = (math.atanh(0.5) - math.atanh(0.3)) / math.sqrt(2 / 100)
    assert z == pytest.approx(1.696, abs=1e-3)
    assert correlations_differ(0.5, 0.3, 103) == pytest.approx(0.090, abs=1e-3)


def test_later_hits_are_held_out_whole_and_learner_by_learner():
    examples = [example("a", hit) for hit in range(10) for _ in range(2)] + [example("b", 10)]
    assert [held_out.hit for held_out in later_hits(examples).test] == [8, 8, 9, 9]


def test_folds_keep_a_learner_on_one_side():
    examples = [example(f"l{hit % 7}", hit) for hit in range(50)]
    folds = splits(examples, "learners", 5, seed=0)
    assert sorted(e.hit for _, test in folds for e in test) == list(range(50))
    for train, test in folds:
        assert not {e.puzzle.learner for e in train} & {e.puzzle.learner for e in test}
    with pytest.raises(CannotSplit, match="5 folds need 5 words"):
        splits(examples, "words", 5, seed=0)
