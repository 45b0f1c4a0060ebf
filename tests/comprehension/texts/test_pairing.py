import pytest
from hypothesis import given
from hypothesis import strategies as st

from comprehension.engine.pairing import Passage, pair_up, split_sentences
from comprehension.engine.prose import as_written
from comprehension.engine.tokens import successors, tokenise

GERMAN = [
    "Am 3. Mai fuhr Dr. Meier nach Berlin.",
    "Der Zug war voll, und niemand fand einen Platz am Fenster.",
    "Warum war er so müde?",
    "Um 18 Uhr kam er endlich im Hotel an.",
    "Er schlief sofort ein.",
]
ENGLISH = [
    "On 3 May Dr. Meier went to Berlin.",
    "The train was full. Nobody found a seat by the window.",
    "Why was he so tired?",
    "At 18 hours he finally arrived at the hotel.",
    "He fell asleep at once.",
]
passages = st.lists(
    st.builds(Passage, st.lists(st.text("ab?", min_size=1), min_size=1), st.booleans()),
    min_size=1,
    max_size=25,
)


def paired(german, english):
    pairs = pair_up(
        split_sentences(" ".join(german), "de"), split_sentences(" ".join(english), "en")
    )
    return [(*(as_written(" ".join(side)) for side in pair[:2]), pair.is_sure) for pair in pairs]


@pytest.mark.parametrize(
    ("written", "spaced"),
    [
        ("„Geht's?“, fragte er.", "„ Geht's ? “ , fragte er ."),
        (
            "Dr. Roth zahlt z.B. 3,50 € usw. per E-Mail...",
            "Dr. Roth zahlt z.B. 3,50 € usw. per E-Mail ...",
        ),
        ("Obst, z. B. Äpfel, d. h. ca. 3 Std.", "Obst , z.B. Äpfel , d.h. ca. 3 Std."),
        ("In der Goethestr. 5, tägl., um 9.30 a.m.", "In der Goethestr. 5 , tägl. , um 9.30 a.m."),
        ("Approx. 2 hours. No. 5 is Max. No.", "Approx. 2 hours . No. 5 is Max . No ."),
        ("Ja. Es ist 5.", "Ja . Es ist 5 ."),
        ("Gar\u00adten\u00a0gru\u0308n", "Garten grün"),
    ],
)
def test_punctuation_is_set_apart(written, spaced):
    assert tokenise(written) == spaced.split()


@given(st.text())
def test_any_text_splits_into_tokens_that_links_can_count(text):
    for tokens, _ in split_sentences(text, "de"):
        assert " ".join(tokens).split() == tokens


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["We walked for approx. two hours.", "It took approx. 2 hours.", "It rained."]),
        ("en", ["It is in the misc. box.", "We left at 9.30 a.m.", "We went to Africa.", "Fine."]),
        ("de", ["Er wohnt in der Goethestr. 5 in Ulm.", "Es regnete."]),
        ("fr", ["M. Dupont dort.", "Il pleut."]),
        ("en", ["it rains.", "we stay in."]),
    ],
)
def test_no_sentence_ends_at_an_abbreviation_within_it(language, sentences):
    found = split_sentences(" ".join(sentences), language)
    assert [as_written(" ".join(tokens)) for tokens, _ in found] == sentences


def test_paragraphs_are_kept_and_wrapped_lines_are_not_paragraphs():
    text = "Der Titel\nEr kam spät und\nging früh. Sie blieb.\n\nDann regnete es."
    found = [(tokens[0], starts) for tokens, starts in split_sentences(text, "de")]
    assert found == [("Der", True), ("Er", True), ("Sie", False), ("Dann", True)]


def test_two_sentences_for_one_shift_nothing_and_are_marked():
    sure = [False, False, False, True, True]
    assert paired(GERMAN, ENGLISH) == list(zip(GERMAN, ENGLISH, sure, strict=True))


def test_equal_counts_can_hide_a_split_and_a_join():
    german = [*GERMAN[:3], f"{GERMAN[3]} Dort aß er eine warme Suppe."]
    english = [*ENGLISH[:3], "At 18 hours he finally arrived at the hotel, where he ate hot soup."]
    assert [pair[:2] for pair in paired(german, english)] == list(zip(german, english, strict=True))


@given(passages, passages)
def test_pairing_keeps_every_token_in_order(foreign, english):
    pairs = pair_up(foreign, english)
    assert all(pair.foreign for pair in pairs)
    assert [t for pair in pairs for t in pair.foreign] == [t for p in foreign for t in p.tokens]
    assert [t for pair in pairs for t in pair.english] == [t for p in english for t in p.tokens]


def test_tokens_are_followed_through_moves_and_replacements():
    old, new = (
        ["Anna", "drinks", "cold", "milk", "gladly"],
        ["Anna", "gladly", "is", "drinking", "cold", "milk"],
    )
    assert successors(old, new) == [[0], [2, 3], [4], [5], [1]]
