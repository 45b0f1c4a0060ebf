import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from essays.engine.slides import discourse_new
from essays.engine.slides.discourse_new import CUES
from tests.essays.engine.corpus import parse


def phrases(*texts):
    return [discourse_new.phrases(parse(text)) for text in texts]


def test_a_phrase_is_new_until_its_head_recurs():
    ((forms, is_new),) = phrases("I bought an old car. The car needs tyres.")
    assert is_new.tolist() == [True, False, True]
    assert [{cue for n, cue in enumerate(CUES) if form >> n & 1} for form in forms] == [
        {"any phrase", "NN", "OBJECT", "indefinite", "amod"},
        {"any phrase", "NN", "SUBJECT", "definite"},
        {"any phrase", "NNS", "OBJECT"},
    ]


def test_the_probability_of_a_text_worked_by_hand():
    odds = {"indefinite": 4, "definite": 1 / 3}
    model = {"cue_weights": np.log([odds.get(cue, 1) for cue in CUES])}
    fitting, backwards, none = discourse_new.measure(
        model, phrases("I saw a dog. I fed the dog.", "I saw the dog. I fed a dog.", "I ran.")
    )
    assert fitting == pytest.approx([np.log(4 / 5 * 3 / 4) / 2])
    assert backwards == pytest.approx([np.log(1 / 4 * 1 / 5) / 2])
    assert np.isnan(none).all()


def test_the_classifier_is_scikit_learns_logistic_regression(marked):
    essays = [discourse_new.phrases(essay) for essay in marked[0]]
    essays += phrases("I saw a dog. I fed the dog.") * 20
    forms, is_new = map(np.concatenate, zip(*essays, strict=True))
    cues = forms[:, None] >> np.arange(len(CUES)) & 1
    reference = LogisticRegression(fit_intercept=False, tol=1e-8).fit(cues, is_new)
    weights = discourse_new.learn(essays)["cue_weights"]
    assert weights == pytest.approx(reference.coef_[0], abs=0.01)
    assert weights[CUES.index("indefinite")] > 0 > weights[CUES.index("definite")]
