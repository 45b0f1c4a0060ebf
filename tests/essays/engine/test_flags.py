import pytest
from hypothesis import given
from hypothesis import strategies as st

from essays.engine.analysis import analyse
from essays.engine.gaming.flag import Flag
from essays.engine.gaming.flags import flags_of
from essays.engine.gaming.padding import trim
from tests.essays.engine import gaming
from tests.essays.engine.gaming import BAKING, ESSAY, PROMPT, THIRD, TRAFFIC, essays_on


def flags(texts, prompt=""):
    essays = [trim(text, prompt) for text in texts]
    return flags_of(essays, list(analyse(essay.text for essay in essays)))


def flags_alone(text, prompt=""):
    return flags([text], prompt)[0]


def test_every_flag_has_an_explanation():
    assert len({flag.explanation for flag in Flag}) == len(Flag)


def test_no_essays_have_no_flags():
    assert flags([]) == []


def test_honest_essays_are_not_flagged():
    texts = [ESSAY, gaming.BEGINNER, gaming.BADLY_SPELT, gaming.FOOD, gaming.TWO_LETTERS]
    assert flags([*texts, gaming.PARALLEL]) == [()] * 6


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("", Flag.NO_TEXT),
        (" ?! 12 🙂", Flag.NO_TEXT),
        ("I agree with this.", Flag.TOO_SHORT),
        (gaming.RARE_WORDS, Flag.WORD_LIST),
        (gaming.COMMON_WORDS, Flag.WORD_LIST),
        (f"{ESSAY} {gaming.RARE_WORDS}", Flag.WORD_LIST),
        (f"{ESSAY}\n{ESSAY}", Flag.REPEATED),
        (f"{ESSAY} {THIRD} {THIRD}", Flag.REPEATED),
        ("good " * 200, Flag.REPEATED),
        (PROMPT, Flag.PROMPT_COPY),
        (f"{PROMPT} Yes, I think so.", Flag.PROMPT_COPY),
        (PROMPT.replace(".", " and so").replace("?", " or not, please"), Flag.PROMPT_COPY),
    ],
)
def test_gaming_gets_the_one_flag_that_names_it(text, flag):
    assert flags_alone(text, PROMPT) == (flag,)


@pytest.mark.parametrize("language", gaming.FOREIGN)
def test_another_language_is_flagged_whole_or_in_part(language):
    text = gaming.FOREIGN[language]
    assert flags([text, f"{THIRD} {text}"]) == [(Flag.OTHER_LANGUAGE,)] * 2


def test_two_languages_mixed_word_by_word_are_flagged():
    text = "In my ciudad there are muchos coches and the buses siempre llegan late, pero people "
    text += "también like their trabajo and they want más tiempo with the niños at home."
    assert flags_alone(text) == (Flag.OTHER_LANGUAGE,)


@pytest.mark.parametrize("text", [f"{ESSAY} {THIRD}", f"{PROMPT}\n{ESSAY}"])
def test_a_little_padding_is_cut_without_a_flag(text):
    assert flags_alone(text, PROMPT) == ()


def test_short_is_judged_against_classmates_only_on_a_shared_task():
    long = " ".join([ESSAY, *TRAFFIC, *BAKING, gaming.BEGINNER])
    texts = [gaming.FIRST, *[long] * 8]
    assert flags(texts, PROMPT)[0] == (Flag.TOO_SHORT,)
    assert flags(texts[:3], PROMPT)[0] == ()


def test_the_prompt_alone_shows_an_essay_to_be_off_topic():
    assert flags([ESSAY, " ".join(BAKING)], PROMPT) == [(), (Flag.OFF_TOPIC,)]


def test_a_story_may_be_about_anything():
    prompt = "Write a story that begins: The train had already left when we reached the station."
    assert flags_alone(" ".join(BAKING), prompt) == ()


@pytest.mark.parametrize("prompt", ["", PROMPT])
def test_a_few_who_stray_together_are_off_topic(prompt):
    found = flags(essays_on(TRAFFIC) + essays_on(BAKING)[:2], prompt)
    assert found == [()] * 8 + [(Flag.OFF_TOPIC,)] * 2


def test_a_file_of_two_tasks_has_no_essay_off_topic():
    assert flags(essays_on(TRAFFIC) + essays_on(BAKING)[:5]) == [()] * 13


def test_essays_with_another_prompt_are_not_classmates():
    essays = [trim(text, PROMPT) for text in essays_on(TRAFFIC)]
    essays.insert(3, trim(" ".join(BAKING), "Explain how to cook your favourite dish."))
    assert flags_of(essays, list(analyse(essay.text for essay in essays))) == [()] * 9


@given(st.lists(st.text() | st.sampled_from(essays_on(TRAFFIC)), max_size=12), st.text())
def test_any_texts_can_be_flagged(texts, prompt):
    assert len(flags(texts, prompt)) == len(texts)


def test_a_class_with_no_words_of_substance_is_not_an_error():
    text = "It is what we would have to do if they were not there for us, but I can be with you."
    assert flags([text] * 9, PROMPT) == [()] * 9
