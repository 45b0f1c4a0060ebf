import numpy as np
import pytest

from essays.engine.analysis import analyse
from essays.engine.appraisal import Appraisal, Script, appraise
from essays.engine.gaming.flag import Flag
from essays.engine.gaming.padding import trim
from essays.engine.model import train
from essays.engine.probing.scrambles import WORD_SCRAMBLES, scramble_sentences
from essays.engine.targets import OVERALL
from tests.essays.engine import gaming
from tests.essays.engine.corpus import parse

LETTER = """Dear Mrs Holt,
I am writing about the sailing course that my daughter took at your club last month. Your \
brochure promised five days on the water in groups of six. Unfortunately, the week was very \
different.
First of all, there were fourteen children in her group. They had to share three boats, so most \
of them spent the morning waiting on the beach. When she complained about this, the instructor \
told her to be patient.
Secondly, the last two days were cancelled. Nobody rang to warn us, and we only found out when \
we arrived at the locked gate. As a result, I had to take two days off work.
For these reasons, I would like you to return half of the fee. If I do not hear from you within \
two weeks, I will write to the sailing association.
Yours sincerely,
Irene Campos"""
MISSPELT = (
    "Last weak I went to the mountin with my freinds. The wether was beatiful and we walked for "
    "severel hours. In the evning we found a small restaurent near the rivver and had diner there."
)


def appraised(texts, model=None, marks=()):
    essays = [trim(text) for text in texts]
    scripts = list(map(Script, essays, analyse(essay.text for essay in essays)))
    for row, mark in enumerate(marks):
        scripts[row] = scripts[row]._replace(mark=mark)
    return appraise(scripts, model)


@pytest.fixture(scope="module")
def model(marked):
    return train(*marked)


def test_with_no_model_there_is_a_standing_and_no_mark():
    good, weak = appraised([LETTER, gaming.BEGINNER])
    assert good.standing > weak.standing
    assert good.estimates == weak.estimates == {}


def test_a_score_has_an_interval_and_a_flagged_essay_has_nothing(model):
    sound, flagged = appraised([LETTER, "Too few words."], model)
    score, low, high = sound.estimates[OVERALL]
    assert low < score < high
    assert (sound.standing, sound.priority) == (None, 1)
    assert flagged == Appraisal((Flag.TOO_SHORT,))


def test_an_essay_that_the_model_learned_from_shows_its_held_out_score(model):
    (appraisal,) = appraise([Script(trim(LETTER), parse(LETTER), 6, {OVERALL: 3.0})], model)
    score, low, high = appraisal.estimates[OVERALL]
    assert score == pytest.approx((low + high) / 2) == 3


def test_only_unmarked_essays_are_suggested():
    texts = [LETTER, gaming.BEGINNER, gaming.ESSAY]
    marked, *others = appraised(texts, marks=[4])
    assert marked.priority is None
    assert {appraisal.priority for appraisal in others} == {1, 2}


def test_reasons_name_the_fault_and_quote_it():
    good, misspelt, _ = appraised([LETTER, MISSPELT, gaming.ESSAY])
    assert all(reason.helps for reason in good.reasons)
    spelling = next(reason for reason in misspelt.reasons if "Spelling" in reason.text)
    assert not spelling.helps
    assert spelling.text.split("“")[1].removesuffix("”.") in MISSPELT.split()


def test_a_stray_sentence_is_located_in_the_text_as_it_was_typed():
    stray = "That is why he’s  never kept rabbits on the farm again."
    typed = LETTER.replace("They had", f"{stray} They had").replace("\n", " \r\n\r\n")
    smooth, broken = (appraisal.coherence for appraisal in appraised([LETTER, typed]))
    assert broken.value < smooth.value
    assert typed[slice(*broken.weakest[0])] == stray


def test_a_short_text_has_no_coherence():
    assert appraised([MISSPELT])[0].coherence is None


@pytest.mark.parametrize("kind", WORD_SCRAMBLES)
def test_scrambled_words_are_flagged(kind):
    text = WORD_SCRAMBLES[kind](parse(LETTER), np.random.default_rng(0))
    assert set(appraised([text])[0].flags) & {Flag.SCRAMBLED_WORDS, Flag.WORD_LIST}


def test_scrambled_sentences_are_flagged():
    random = np.random.default_rng(0)
    texts = [scramble_sentences(parse(LETTER), random) for _ in range(10)]
    assert [a.flags for a in appraised(texts)].count((Flag.SCRAMBLED_SENTENCES,)) >= 7


@pytest.mark.parametrize(
    "padding", [gaming.THIRD, "very " * 5, "\n" * 50, "ubiquitous, ephemeral, " * 4, gaming.ESSAY]
)
def test_padding_does_not_raise_a_score(model, padding):
    plain, padded = appraised([gaming.ESSAY, f"{gaming.ESSAY} {padding}"], model)
    assert padded.flags or padded.estimates == plain.estimates


@pytest.mark.parametrize("template", ["{essay}\n\n{padding}", "{padding}\n\n{essay}"])
@pytest.mark.parametrize(
    "padding",
    [
        "Having weighed every argument, one must concede that this multifaceted issue admits no "
        "simple answer. Only time will tell what the future holds.",
        "Volcanoes form where molten rock rises through the crust. The largest on Earth lies "
        "beneath the Pacific Ocean.",
    ],
)
def test_borrowed_prose_is_not_counted_and_the_teacher_is_told(model, template, padding):
    texts = [gaming.ESSAY, template.format(essay=gaming.ESSAY, padding=padding)]
    plain, padded = appraised(texts, model)
    assert padded.estimates == plain.estimates
    assert padded.reasons[-1].text.startswith(
        f"Not counted, as it looks like padding: “{padding[:40]}"
    )


def test_an_essay_that_is_mostly_borrowed_is_flagged():
    borrowed = (
        "Glaciers store about two thirds of the planet's fresh water. They advance when snowfall "
        "exceeds melting, and they carve deep valleys as they move. Geologists date these "
        "movements from the ridges of debris that the ice leaves behind. Most have retreated "
        "steadily since the nineteenth century."
    )
    assert appraised([f"{gaming.BEGINNER}\n\n{borrowed}"])[0].flags == (Flag.PADDING,)
