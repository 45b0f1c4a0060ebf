"""The punctuation and capitals of mixed sentences, in reading and in the game."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.tokens import format_links
from comprehension.game.board import cells
from comprehension.models import Sentence
from comprehension.reading.display import laid_out

MUSEUM = Sentence(
    foreign="„ Wo ist das Museum ? “ , fragte sie .",
    english='" Where is the museum ? " she asked .',
    links="0-0 1-1 2-2 3-3 4-4 5-5 6-6 7-6 8-8 9-7 10-9",
)
TRAIN = Sentence(
    foreign="Er kam um 9 Uhr an . „ Wo ist Dr. Meier ? “",
    english="He arrived at 9 a.m. Where is Doc. Meier ?",
    links="0-0 1-1 5-1 2-2 3-3 4-4 8-5 9-6 10-7 11-8",
)
KEY = Sentence(
    foreign="Er verlor den Schlüssel , und sie lachte .",
    english="He lost the key . She laughed .",
    links="0-0 1-1 2-2 3-3 4-4 6-5 7-6 8-7",
)
FRUIT = Sentence(
    foreign="Er kauft Obst usw.", english="He buys fruit too .", links="0-0 1-1 2-2 3-3"
)
KNOW = Sentence(foreign="„ Das weiß ich . “", english='" I know that . "', links="1-3 2-2 3-1")


def read(sentence, kept):
    [spans] = laid_out([sentence], [kept], is_told=lambda _: False)
    return "".join(" " * span.follows_space + span.text for span in spans).strip()


@pytest.mark.parametrize(
    ("sentence", "foreign", "expected"),
    [
        (MUSEUM, "Wo sie", '"Wo is the museum?" sie asked.'),
        (MUSEUM, "ist das fragte sie", "„Where ist das Museum?“, fragte sie."),
        (TRAIN, "Uhr Wo Dr.", "He arrived at 9 Uhr. Wo is Dr. Meier?"),
        (TRAIN, "Er kam um Wo ist", "Er kam um 9 a.m. an. „Wo ist Doc. Meier?“"),
        (KEY, "sie", "He lost the key. Und sie laughed."),
        (KEY, "Er verlor den Schlüssel lachte", "Er verlor den Schlüssel, she lachte."),
        (FRUIT, "Er kauft Obst", "Er kauft Obst too."),
        (FRUIT, "usw.", "He buys fruit usw."),
        (KNOW, "Das weiß", "„Das weiß I.“"),
    ],
)
def test_a_mixed_sentence_is_punctuated_as_its_frame(sentence, foreign, expected):
    bitext = sentence.bitext
    kept = [bitext.phrase_of[bitext.foreign.index(word)] for word in foreign.split()]
    assert read(sentence, kept) == expected


def tokens(*words):
    return st.lists(st.sampled_from([*words, *words, *'.,?"„“(']), min_size=6, max_size=6)


@given(
    tokens("Haus", "und"),
    tokens("house", "She"),
    st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=8),
    st.randoms(),
)
def test_the_frames_own_punctuation_is_all_kept(foreign, english, links, random):
    def marks(text):
        return [character for character in text if not (character.isalpha() or character == " ")]

    sentence = Sentence(
        foreign=" ".join(foreign), english=" ".join(english), links=format_links(links)
    )
    bitext = sentence.bitext
    kept = [n for n, phrase in enumerate(bitext.phrases) if phrase.boxes and random.random() < 0.6]
    boxes = sum(len(bitext.phrases[number].boxes) for number in kept)
    frame = sentence.foreign if boxes and 3 * boxes >= 2 * len(bitext.boxes) else sentence.english
    assert marks(read(sentence, kept)) == marks(frame)


@given(st.sampled_from([MUSEUM, TRAIN, KEY, KNOW]), st.randoms())
def test_in_the_game_every_mark_clings_to_a_word_whatever_the_clues(sentence, random):
    shown = MacaronicSentence.start(sentence.bitext)
    while shown.boxes:
        shown.click(random.choice(shown.boxes))
        faces = [cell.before + cell.text + cell.after for cell in cells(shown, [], [], {})]
        assert all(any(map(str.isalnum, face)) and ".." not in face for face in faces)
        assert faces[0].startswith("„") == sentence.foreign.startswith("„")
