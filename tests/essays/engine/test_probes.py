import numpy as np
import pytest

from essays.engine.probing import probe_training, sentence_order
from essays.engine.probing.anchors import anchors
from essays.engine.probing.mistakes import CORRECT, Mistake, mistakes_in
from essays.engine.probing.states import states_of
from tests.essays.engine.corpus import STRONG, WEAK, parse


def test_every_anchor_has_a_level_and_no_markup_left():
    for anchor in anchors():
        assert 1 <= anchor.level <= 6
        assert not set("[|]") & set(anchor.text + anchor.corrected)


def test_mistakes_are_named_from_their_corrections():
    written = parse("Yesterday i walk to park becuase it was funny.")
    found = mistakes_in(written, parse("Yesterday I walked to the park because it was sunny."))
    assert {
        word: kind for word, kind in zip(written.tokens, found, strict=True) if kind != CORRECT
    } == {
        "i": Mistake.PUNCTUATION,
        "walk": Mistake.WORD_FORM,
        "park": Mistake.SMALL_WORD,
        "becuase": Mistake.SPELLING,
        "funny": Mistake.WORDING,
    }


def test_the_packaged_probes_find_a_mistake_that_they_never_saw():
    essay = parse("The harbour was quiet, and the fishermen has already mended their nets.")
    assert essay.tokens[essay.encoding.mistakes.sum(axis=1).argmax()] == "has"


def test_another_encoder_gets_probes_of_its_own_once(tmp_path, monkeypatch):
    few, calls = [anchor for anchor in anchors() if 50 < len(anchor.text.split()) < 90][:12], []
    monkeypatch.setattr(probe_training, "anchors", lambda: calls.append(1) or few)
    parse("This loads the parser and the encoder, before the cache moves.")
    monkeypatch.setenv("LINGAUGE_CACHE", str(tmp_path))
    probe_training.probes_for.__wrapped__("another")
    probes = probe_training.probes_for.__wrapped__("another")
    strong, weak = (states_of(parse(" ".join(some))) for some in (STRONG, WEAK))
    assert len(calls) == 1
    assert probes.mistake(weak.tokens).mean() > probes.mistake(strong.tokens).mean()
    assert probes.level(weak.mean) < probes.level(strong.mean)


def test_signs_of_order_are_standard_scores_over_random_orders():
    random = np.random.default_rng(0)
    positions = np.arange(12)
    place_scores = np.eye(sentence_order.PLACES)[sentence_order.places(positions, 12)]
    drifting = random.normal(size=(12, 50)).cumsum(axis=0)
    for sign, rows in (
        (sentence_order.placement, place_scores),
        (sentence_order.closeness, drifting),
    ):
        shuffled = [sign(random.permutation(rows)) for _ in range(1000)]
        assert (np.mean(shuffled), np.std(shuffled)) == pytest.approx((0, 1), abs=0.25)
        assert sign(rows) > 3
        assert sign(rows[:3]) == 0
