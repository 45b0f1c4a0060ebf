import numpy as np
import pytest

from essays.engine.slides import pronouns
from essays.engine.slides.mentions import Person
from tests.essays.engine.corpus import parse

STORIES = [
    "The girl saw a boy. She smiled.",
    "The boy saw a girl. He smiled.",
    "The girl bought a car. She smiled.",
    "The boy bought a car. He smiled.",
    "The car hit a wall. It stopped.",
    "The dogs saw a car. They barked.",
]


@pytest.fixture(scope="module")
def essays():
    return [pronouns.candidates(parse(text)) for text in STORIES] * 10


@pytest.fixture(scope="module")
def model(essays):
    return pronouns.learn(essays)


def test_candidates_reach_back_two_sentences():
    essay = parse("The king died. The queen wept. I saw the crown. It shone.")
    none, *others = pronouns.candidates(essay).antecedents
    assert none == pronouns.NO_ANTECEDENT
    assert [essay.tokens[token] for token in others] == ["queen", "I", "crown"]


def test_probabilities_worked_by_hand(model):
    entries = pronouns.candidates(parse("The girl saw a boy. She smiled."))
    salience = np.ones_like(model["salience"])
    salience[entries.positions] = [1, 6, 3]  # None, the girl, the boy.
    by_word = np.zeros((2, 4))
    by_word[0, Person.SHE] = 2 * pronouns.PRIOR_PRONOUNS
    by_hand = {
        "words": entries.keys[1:2],
        "salience": salience,
        "by_kind": np.full_like(model["by_kind"], 1 / 4),
        "by_word": by_word,
    }
    joint = [0.1 / 4, 0.6 * (2 + 1 / 4) / 3, 0.3 / 4]
    assert pronouns.joint_probabilities(by_hand, entries) == pytest.approx(joint)
    assert np.exp(pronouns.measure(by_hand, [entries])[0]) == pytest.approx([0.45, 0.55])


@pytest.mark.parametrize(
    ("text", "antecedent"),
    [
        ("The girl and the boy arrived. She waved.", "girl"),
        ("The girl and the boy arrived. He waved.", "boy"),
        ("The farmer and the horses arrived. They waited.", "horses"),
        ("The pilot met a nurse. She waved.", "pilot"),
    ],
)
def test_gender_number_and_salience_are_learned_without_labels(model, text, antecedent):
    essay = parse(text)
    entries = pronouns.candidates(essay)
    best = entries.antecedents[pronouns.joint_probabilities(model, entries).argmax()]
    assert essay.tokens[best] == antecedent


def test_each_iteration_makes_the_training_text_likelier(essays, monkeypatch):
    likelihoods = []
    for iterations in range(5):
        monkeypatch.setattr(pronouns, "ITERATIONS", iterations)
        likelihoods.append(pronouns.measure(pronouns.learn(essays), essays)[:, 1].sum())
    assert (np.diff(likelihoods) > 0).all()


def test_a_pronoun_that_fits_nothing_is_unlikely(model):
    texts = ["The girl bought a car. She left.", "The girl bought a car. They left.", "I left."]
    fitting, stray, none = pronouns.measure(model, [pronouns.candidates(parse(t)) for t in texts])
    assert (fitting > stray + 2).all()
    assert np.isnan(none).all()
