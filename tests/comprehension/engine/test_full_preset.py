"""Each idea of the full preset, seen in its predictions. All guesses here are model-written."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comprehension.engine.classmates import Classmates
from comprehension.engine.feedback import Feedback
from comprehension.engine.game import MarkedGuess
from comprehension.engine.history import History
from comprehension.engine.macaronic import Clue, Piece
from comprehension.engine.metrics import outcomes, summarise
from comprehension.engine.model import ComprehensionModel
from comprehension.engine.presets import PRESETS
from comprehension.engine.puzzle import Puzzle, Slot, Tally, gapped_english
from comprehension.engine.stored import from_stored, to_stored
from comprehension.engine.training import TrainingSet, vocabulary_for
from comprehension.engine.word_guesses import GuessLog, WordGuess
from language.masked_lm import fill_gaps

MINUTE, DAY = 60, 86_400
WORDS = {
    "pferd": "horse", "baum": "tree", "stuhl": "chair", "messer": "knife", "zug": "train",
    "vogel": "bird", "blume": "flower", "tisch": "table", "stadt": "city", "berg": "mountain",
}  # fmt: skip


@pytest.fixture(scope="module")
def untrained():
    return ComprehensionModel.untrained()


@pytest.fixture(scope="module")
def log():
    """A third of the class leaves most words blank. Many take Messer for messy."""
    random, rows = Random(0), []
    for learner in range(30):
        for foreign, english in WORDS.items():
            guesses = [
                english,
                "messy" if foreign == "messer" else random.choice(["cat", "dog", "egg"]),
                "",
            ]
            guess = random.choices(guesses, [3, 7, 40 if learner % 3 == 0 else 0])[0]
            rows.append(WordGuess(foreign, f"p{learner}", english, guess))
    return GuessLog(rows)


@pytest.fixture(scope="module")
def trained(log):
    preset = PRESETS["full"]
    return TrainingSet(log.examples, vocabulary_for(log.examples, preset), preset).fit().model


def predict(model, foreign, reference, history=None, time=0, classmates=None):
    history = history or History("de")
    slot = Slot(0, foreign, (reference,), "", history.recall(foreign, time))
    puzzle = Puzzle("new", (slot,), form=history.form, classmates=(Tally(classmates or {}),))
    return model.predict(puzzle)[0]


def history_with(foreign, reference, guess, clue=False):
    feedback = Feedback.CORRECT if guess == reference else Feedback.WRONG
    history, made = History("de"), MarkedGuess(0, foreign, reference, guess, guess, feedback, 0)
    clues = [Clue("translation", f"das {foreign}", f"the {reference}")] if clue else []
    history.record_round(1, 0, [made], clues)
    return history


def test_untrained_it_tells_cognates_from_strangers_and_false_friends(untrained):
    assert predict(untrained, "garten", "garden").p_correct > 0.6
    assert predict(untrained, "pferd", "horse").p_correct < 0.1
    assert predict(untrained, "gift", "poison").top(1)[0][0] == "gift"


def test_a_right_answer_and_a_clue_both_count_and_both_fade(untrained):
    unmet = predict(untrained, "pferd", "horse").p_correct
    for history in (
        history_with("Pferd", "horse", "horse"),
        history_with("Pferd", "horse", "pear", clue=True),
    ):
        soon, next_day, next_year = (
            predict(untrained, "pferd", "horse", history, time).p_correct
            for time in (MINUTE, DAY, 365 * DAY)
        )
        assert soon > 0.5
        assert soon > next_day > next_year > unmet


def test_a_clue_teaches_only_the_words_own_meaning():
    memory = history_with("Pferd", "horse", "pear", clue=True).recall("pferd", MINUTE)
    assert memory.revealed == {"horse"}
    assert [trace.word for trace in memory.wrong_before] == ["pear"]


def test_a_wrong_guess_is_rejected_in_its_own_hit_and_remembered_in_later_ones():
    history = history_with("Pferd", "horse", "pear")
    now, later = history.recall("pferd", MINUTE, hit=1), history.recall("pferd", MINUTE, hit=2)
    assert (now.rejected, now.wrong_before) == ({"pear"}, ())
    assert (later.rejected, len(later.wrong_before)) == (set(), 1)


def test_what_was_learned_carries_over_to_other_forms_of_the_word(untrained):
    history = history_with("Kind", "child", "child")
    unmet, met = (predict(untrained, "kinder", "children", h, MINUTE) for h in (None, history))
    assert met.p_correct > 4 * unmet.p_correct
    assert met.chance_of("child") > 4 * unmet.chance_of("child")
    assert not history.recall("kino", MINUTE).learned_of_relatives


def test_a_classmates_guess_counts_even_if_it_is_outside_the_vocabulary(untrained):
    assert "pharaoh" not in untrained.vocabulary.ids
    assert predict(untrained, "pferd", "horse", classmates={"pharaoh": 9}).top(1)[0][0] == "pharaoh"


def test_a_learners_own_guess_is_not_among_their_classmates(untrained):
    rows = [WordGuess("pferd", who, "horse", "pharaoh") for who in ("a", "", "")]
    examples = GuessLog(rows).examples

    def chance(counted, example):
        puzzle = Classmates(counted).inform_own(example).puzzle
        return untrained.predict(puzzle)[0].chance_of("pharaoh")

    assert chance(examples[:1], examples[0]) == chance(examples[1:2], examples[1]) == 0
    assert chance(examples, examples[0]) == chance(examples, examples[1]) > 0


def test_classmates_count_only_from_when_they_first_met_the_word():
    rows = [WordGuess("pferd", "a", "horse", guess) for guess in ("pear", "horse")]
    assert Classmates(GuessLog(rows).examples).counts["pferd"] == {"pear": 1}


@pytest.mark.parametrize(
    ("reference", "context"),
    [
        ("milk", "The baby drank a bottle of warm ___."),
        ("hive", "The bees flew back to their ___."),
    ],
    ids=["a candidate", "a new word"],
)
def test_the_language_model_reads_the_visible_words(untrained, reference, context):
    row = WordGuess("xq", reference=reference, context=context)
    fillers = {row.gapped: dict(fill_gaps([row.gapped]))[0]}
    without, read = (untrained.predict(GuessLog([], f).puzzle(row))[0] for f in ({}, fillers))
    assert read.p_correct > 5 * without.p_correct


def test_a_sentence_state_has_a_gap_for_each_box_and_none_without_english():
    box, unlinked, stop = (
        Piece("box", "Milch", 0),
        Piece("foreign", "ja", 0),
        Piece("english", ".", 0),
    )
    shown = [Piece("solved", "Er", 0, "he"), box, unlinked, Piece("english", "cold", 0), box, stop]
    assert gapped_english(shown) == ("He", "cold", ".")
    assert gapped_english([box, unlinked, stop]) == ()


def test_another_script_works_without_spelling(untrained):
    one, other = predict(untrained, "дом", "house"), predict(untrained, "家", "house")
    assert one.marginals == pytest.approx(other.marginals)
    history = history_with("дом", "house", "house")
    assert predict(untrained, "дом", "house", history, MINUTE).p_correct > 0.5 > one.p_correct


@given(st.text(min_size=1, max_size=30), st.text(max_size=8))
def test_any_word_gets_a_distribution(untrained, foreign, reference):
    [prediction] = untrained.predict(GuessLog([]).puzzle(WordGuess(foreign, "", reference)))
    assert prediction.marginals.sum() == pytest.approx(1, abs=1e-4)
    words, chances = zip(*prediction.top(50), strict=True)
    assert len(set(words)) == 50
    assert not any(word.startswith("<") for word in words)
    assert 0 < sum(chances) < 1.0001


def test_an_article_in_the_reference_does_not_make_a_word_easier(trained, log):
    rows = [WordGuess("eichhörnchen", reference=each) for each in ("squirrel", "a squirrel")]
    bare, with_article = (trained.predict(log.puzzle(row))[0].p_correct for row in rows)
    assert with_article == pytest.approx(bare, abs=0.02)


def test_a_right_answer_counts_even_if_the_row_to_predict_gives_no_reference(untrained):
    log = GuessLog([WordGuess("voiture", "a", "car", "car")])
    [prediction] = untrained.predict(log.puzzle(WordGuess("voiture", "a")))
    assert prediction.p_correct is None
    assert prediction.chance_of("car") > 0.6


def test_a_rare_word_that_was_just_learned_is_remembered_too(untrained):
    history = history_with("zwanzig", "20", "20")
    assert predict(untrained, "zwanzig", "20", history, MINUTE).p_correct > 0.6


def test_being_a_popular_guess_does_not_make_a_right_answer_known(trained):
    popular, unpopular = (predict(trained, "xqzt", word).p_correct for word in ("dog", "door"))
    assert popular == pytest.approx(unpopular, abs=0.05)


def test_it_learns_who_leaves_blanks_and_what_the_class_falls_for(trained, log):
    classmates = Classmates(log.examples)

    def prediction(learner):
        return trained.predict(
            classmates.inform(log.puzzle(WordGuess("messer", learner, "knife")))
        )[0]

    assert prediction("new").top(1)[0][0] == "messy"
    assert prediction("new").p_blank == pytest.approx(0.27, abs=0.1)
    shy, bold = (
        trained.predict(log.puzzle(WordGuess("topf", who, "pot")))[0] for who in ("p0", "p1")
    )
    assert shy.p_blank > 3 * bold.p_blank


def test_its_chances_add_up_to_the_true_share_right(trained, log):
    informed = list(map(Classmates(log.examples).inform_own, log.examples))
    summary = summarise(outcomes(trained, informed))
    assert summary["predicted_share_right"] == pytest.approx(summary["share_right"], abs=0.03)


def test_storing_and_loading_changes_nothing(trained, log):
    settings, arrays = to_stored(trained)
    loaded = from_stored(json.loads(json.dumps(settings)), arrays)
    puzzle = Classmates(log.examples).inform(log.puzzle(WordGuess("baum", "p1", "tree")))
    for each in (puzzle, replace(puzzle, learner="new")):
        assert np.array_equal(loaded.predict(each)[0].marginals, trained.predict(each)[0].marginals)


def test_a_row_predicts_alone_as_it_does_in_a_batch(trained, log):
    rows = [WordGuess("zebra", "p1", "okapi"), WordGuess("baum", "p1", "tree"), WordGuess("okapi")]
    puzzles = [Classmates(log.examples).inform(log.puzzle(row)) for row in rows]
    for index, [together] in trained.predict_all(puzzles):
        assert dict(together.top(20)) == pytest.approx(
            dict(trained.predict(puzzles[index])[0].top(20)), rel=1e-4
        )
