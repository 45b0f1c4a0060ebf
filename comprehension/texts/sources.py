"""Makes sentences, not yet stored, of what a teacher pastes or uploads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Sized
from typing import TypeVar

from django.core.exceptions import ValidationError

from comprehension.engine.pairing import Paired, Passage, halves, joined, pair_up, split_sentences
from comprehension.models import Sentence
from comprehension.models.texts import MAX_SENTENCE_LENGTH, Doubt, fits
from comprehension.texts.importing import COLUMNS, sentence_in
from comprehension.texts.tables import PossibleHeader
from language.lexicon import words_in
from lms.tables import Row

MOST_CHARACTERS = 300_000
MOST_SENTENCES = 2_000

Sentences = TypeVar("Sentences", bound=Sized)


def from_texts(foreign: str, english: str, language: str) -> list[Sentence]:
    """`english` may be empty."""
    if not words_in(foreign[:MOST_CHARACTERS]):
        raise ValidationError("The text has no words.")
    pairs = _paired(_split(foreign, language), _split(english, "en"))
    return _checked([sentence for pair in pairs for sentence in _sentences(pair)])


def from_rows(rows: Sequence[Row], language: str) -> dict[str, list[Sentence]]:
    """By the title in each row, which may be empty."""
    _checked(rows)
    _check_length(sum(len(row[column]) for row in rows for column in COLUMNS) // 2)
    by_title: dict[str, list[list[Sentence]]] = defaultdict(list)
    for row in rows:
        sentences = _in_row(row, language)
        if isinstance(row, PossibleHeader):
            sentences[0].doubt = Doubt.HEADER
        by_title[" ".join(row["title"].split())].append(sentences)
    _checked([s for made in by_title.values() for sentences in made for s in sentences])
    for made in by_title.values():
        rows_are_paragraphs = sum(map(len, made)) >= 2 * len(made)
        for n, sentences in enumerate(made):
            sentences[0].starts_paragraph = rows_are_paragraphs or n == 0
    return {title: [s for row in made for s in row] for title, made in by_title.items()}


def _in_row(row: Row, language: str) -> list[Sentence]:
    foreign, english = row.required("foreign"), row["english"]
    if row["links"] and fits(foreign.split()) and fits(english.split()):
        return [sentence_in(row)]
    left, right = _split(foreign, language), _split(english, "en")
    if not left:
        raise row.error("“foreign” is empty.")
    whole = Paired(joined(left), joined(right), False, True)
    # The row is the teacher's own pairing, so it is taken apart only when that is safe or needed.
    is_kept = right and len(left) != len(right) and fits(whole.foreign) and fits(whole.english)
    return [s for pair in ([whole] if is_kept else _paired(left, right)) for s in _sentences(pair)]


def _split(text: str, language: str) -> Sequence[Passage]:
    _check_length(len(text))
    return _checked(split_sentences(text, language))


def _paired(foreign: Sequence[Passage], english: Sequence[Passage]) -> list[Paired]:
    if english:
        return pair_up(foreign, english)
    return [Paired(tokens, [], starts_paragraph, True) for tokens, starts_paragraph in foreign]


def _sentences(pair: Paired) -> Iterator[Sentence]:
    parts = list(_fitting(pair.foreign, pair.english))
    for n, (foreign, english) in enumerate(parts):
        yield Sentence(
            foreign=" ".join(foreign),
            english=" ".join(english),
            starts_paragraph=pair.starts_paragraph and n == 0,
            doubt=Doubt.CUT if len(parts) > 1 else "" if pair.is_sure else Doubt.PAIRED,
        )


def _fitting(foreign: list[str], english: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    if fits(foreign) and fits(english):
        yield foreign, english
    elif len(foreign) > 1:
        for half in halves(foreign, english):
            yield from _fitting(*half)
    elif fits(foreign):
        raise ValidationError(
            f"Far more English than foreign text stands at “{' '.join(english)[:60]}…”. "
            "Check that the two say the same."
        )
    else:
        raise ValidationError(
            f"“{foreign[0][:40]}…” is too long to be a word. "
            f"A sentence may have at most {MAX_SENTENCE_LENGTH:,} characters."
        )


def _check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise ValidationError(f"Add at most {MOST_CHARACTERS:,} characters of text at a time.")


def _checked(sentences: Sentences) -> Sentences:
    if len(sentences) > MOST_SENTENCES:
        raise ValidationError(f"Add at most {MOST_SENTENCES:,} sentences at a time.")
    return sentences
