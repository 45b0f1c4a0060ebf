"""The coherence models that learn nothing from other essays."""

import numpy as np
import pytest

from essays.engine.presets import LOWBOW_POS, LOWBOW_WORDS
from essays.engine.slides import cosine, entity_grid, lowbow, word_classes
from essays.engine.slides.connectives import connective_rates
from essays.engine.slides.mentions import Person, Role, mentions
from tests.essays.engine.corpus import parse


def test_pos_distribution_worked_example():
    shares = word_classes.pos_distribution(parse("The dog chased the cat.")) ** 2
    found = {tag: shares[n] for tag, n in word_classes.TAG_COLUMNS.items() if shares[n]}
    assert found == pytest.approx({"DT": 2 / 6, "NN": 2 / 6, "VBD": 1 / 6, ".": 1 / 6})


def test_pronouns_are_counted_by_person_and_a_country_is_not_one():
    rates = word_classes.pronoun_rates(parse("She told me that her parents left the US."))
    assert 10 * rates**2 == pytest.approx([{"SHE": 2, "ME": 1}.get(p.name, 0) for p in Person])


def test_connectives_are_counted_once_in_their_class():
    essay = parse(
        "Moreover, it looks as though butter is dear. However, we buy it in spite of that. "
        "To sum up, we are therefore poor but happy."
    )
    assert len(essay.tokens) * connective_rates(essay) ** 2 == pytest.approx([1, 1, 3, 2])


def test_cosines_worked_example():
    # With the stops, these have 4, 4 and 5 lemmas. The first two share 3, and the last two 2.
    essay = parse("The dog barked. The dog slept. A cat slept well.")
    assert cosine.lemma_cosine(essay) == pytest.approx([(3 / 4 + 2 / 20**0.5) / 2])
    # DT NN VBD . against DT NN VBD DT NN .
    essay = parse("The dog barked. The cat chased a mouse.")
    assert cosine.pos_cosine(essay) == pytest.approx([6 / (4 * 10) ** 0.5])


def test_mentions_take_the_role_of_their_phrase():
    essay = parse("The bus driver and his wife sold tickets. They were arrested in London.")
    assert [(essay.tokens[m.token], m.sentence, m.role, m.person) for m in mentions(essay)] == [
        ("driver", 0, Role.SUBJECT, None),
        ("his", 0, Role.OTHER, Person.HE),
        ("wife", 0, Role.SUBJECT, None),
        ("tickets", 0, Role.OBJECT, None),
        ("They", 1, Role.OBJECT, Person.THEY),
        ("London", 1, Role.OTHER, None),
    ]


def test_entity_grid_worked_example():
    # dog   S - O -
    # cat   O S - -    In the second sentence, the subject outranks the other mention.
    # park  - - - X
    essay = parse(
        "The dog chased a cat. The cat played with other cats. We fed the dog. We sat in the park."
    )
    shares = zip(entity_grid.TRANSITIONS, entity_grid.transition_shares(essay) ** 2, strict=True)
    assert {name: share for name, share in shares if share} == pytest.approx(
        dict.fromkeys(["S-O", "-O-", "OS-", "S--", "---", "--X"], 1 / 6)
    )


@pytest.mark.parametrize("text", ["", "Dogs bark."])
@pytest.mark.parametrize("measure", [cosine.lemma_cosine, entity_grid.transition_shares])
def test_a_text_without_transitions_has_no_measure(measure, text):
    assert np.isnan(measure(parse(text))).all()


def test_local_histograms_worked_example():
    # Tokens and locations are both at ¼ and ¾, one standard deviation apart.
    keys, histograms = lowbow.local_histograms(np.array([9, 4]), locations=2, width=0.5)
    near = 1 / (1 + np.exp(-0.5))
    assert keys.tolist() == [4, 9]
    assert histograms == pytest.approx(np.array([[1 - near, near], [near, 1 - near]]))


def test_a_wide_kernel_gives_the_plain_bag_of_words():
    _, histograms = lowbow.local_histograms(np.array([1, 1, 1, 2]), locations=3, width=1e6)
    assert histograms == pytest.approx(np.array([[0.75, 0.25]] * 3))


@pytest.mark.parametrize("group", [LOWBOW_WORDS, LOWBOW_POS])
def test_lowbow_sees_the_order_of_sentences(group):
    opening, close = "Thank you very much!", "The old dogs barked."
    texts = [f"{opening} {close}", f"{opening} {close}", f"{close} {opening}"]
    _, block = group.fit([group.extract(parse(t)) for t in texts], np.arange(3), np.arange(3))
    first, same, swapped = block.toarray() / group.weight
    assert first @ same == pytest.approx(1)
    assert first @ swapped < 0.8
