"""Makes sentences, not yet stored, of what a teacher pastes or uploads."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterator, Sequence, Sized
from typing import TypeVar

from django.core.exceptions import ValidationError

from comprehension.engine.pairing import Paired, Passage, halves, joined, pair_up, split_sentences
from comprehension.models import Sentence
from comprehension.models.texts import Doubt, fits
from comprehension.texts.importing import COLUMNS, sentence_in
from comprehension.texts.preparing import language_name
from language.lexicon import words_in
from lms.tables import Row, parse_table

MOST_CHARACTERS = 300_000
MOST_SENTENCES = 2_000
_PASTED = "The pasted table"
_ENGLISH_HEADINGS = ("english", "translation")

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
        by_title[" ".join(row["title"].split())].append(_in_row(row, language))
    _checked([s for made in by_title.values() for sentences in made for s in sentences])
    for made in by_title.values():
        rows_are_paragraphs = sum(map(len, made)) >= 2 * len(made)
        for n, sentences in enumerate(made):
            sentences[0].starts_paragraph = rows_are_paragraphs or n == 0
    return {title: [s for row in made for s in row] for title, made in by_title.items()}


def uploaded_rows(data: bytes, source: str, language: str) -> list[Row]:
    headings = {"foreign": [language_name(language)], "english": _ENGLISH_HEADINGS}
    return parse_table(data, source, COLUMNS, headings)


def pasted_rows(pasted: str, language: str) -> list[Row]:
    """Cells copied from a spreadsheet have tabs between them, and need no header."""
    lines = pasted.splitlines()
    if "\t" not in lines[0]:
        return uploaded_rows(pasted.encode(), _PASTED, language)
    # Spreadsheets quote only cells of several lines, so any other quotation mark is the text's own.
    records = [line.split("\t") for line in lines]
    if any(len(cells) == 1 and '"' in cells[0] for cells in records):
        records = list(csv.reader(io.StringIO(pasted, newline=""), delimiter="\t"))
    if any(cell.strip().casefold() in _ENGLISH_HEADINGS for cell in records[0]):
        table = io.StringIO()
        csv.writer(table).writerows(records)
        return uploaded_rows(table.getvalue().encode(), _PASTED, language)
    rows = []
    for line, cells in enumerate(([cell.strip() for cell in cells] for cells in records), 1):
        row = Row(_PASTED, line, dict(zip(COLUMNS, cells, strict=False)))
        if any(cells[len(COLUMNS) :]):
            raise row.error("With more than two columns, the first row must name them.")
        rows += [row] if any(cells) else []
    return rows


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
        raise ValidationError(f"“{foreign[0][:40]}…” is too long to be a word.")


def _check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise ValidationError(f"Add at most {MOST_CHARACTERS:,} characters of text at a time.")


def _checked(sentences: Sentences) -> Sentences:
    if len(sentences) > MOST_SENTENCES:
        raise ValidationError(f"Add at most {MOST_SENTENCES:,} sentences at a time.")
    return sentences
