import numpy as np
import pytest

from essays.engine.slides import isa
from essays.engine.slides.isa_kernels import history_vectors
from essays.engine.terms import keys_of
from tests.essays.engine.corpus import parse


@pytest.fixture(scope="module")
def space():
    text = "Cats drink milk. Dogs drink milk. Pilots fly planes. " * 3
    return isa.learn_space([isa.content_words(parse(text))])


def test_the_update_rule_worked_by_hand():
    # The sentence "a b", with i = ½ and m = 2^−count. When a is read, b is new, so m = 1 and a
    # takes only b's empty history. Then b takes ½·(½·h_a + ½·s_a). In the second "a b", a takes
    # ½·(½·h_b + ½·s_b), and b takes ½·(¼·h_a + ¾·s_a).
    words, sentences = np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1])
    signatures = np.eye(2, dtype=np.float32)
    histories = history_vectors(words, sentences, signatures, 3, 0.5, 1 / np.log(2))
    a = np.array([1 / 16, 1 / 4])
    b = np.array([1 / 4, 0]) + a / 8 + np.array([3 / 8, 0])
    assert histories == pytest.approx(np.array([a, b]))


def test_only_content_words_count():
    words = isa.content_words(parse("The cats were not happy. It is. They ran."))
    assert words.keys.tolist() == keys_of(["cat", "happy", "run"]).tolist()
    assert words.edges.tolist() == [0, 2, 2, 3]


def test_words_in_like_contexts_link_sentences(space):
    essay = isa.content_words(parse("I like cats. We saw dogs. He met pilots. Pilots sleep."))
    related, unrelated, repeated = isa.transitions(space, essay)
    assert unrelated < 0.2 < 0.8 < related
    assert repeated == 1
    assert isa.coherence(space, [essay])[0] == pytest.approx([(related + unrelated + 1) / 3])


def test_an_unknown_word_links_only_to_itself(space):
    essay = isa.content_words(parse("I saw zebras. Zebras sleep. Cats purr."))
    assert isa.transitions(space, essay).tolist() == [1, 0]


@pytest.mark.parametrize("text", ["", "Cats drink milk."])
def test_a_text_without_transitions_has_no_coherence(space, text):
    assert isa.coherence(space, [isa.content_words(parse(text))]).tolist() == [[0]]
