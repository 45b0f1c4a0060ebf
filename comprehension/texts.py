"""Adds a table of sentences to a course."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction

from comprehension.models import Sentence, Text
from lms.models import Course
from lms.tables import Row

COLUMNS = ("foreign", "english")


@dataclass(frozen=True)
class Imported:
    added: int
    already_there: int
    # Of those added: no links, or nothing to guess.
    unplayable: int


def import_sentences(course: Course, rows: Sequence[Row], default_title: str) -> Imported:
    """Add all the rows or none. A sentence that the course already has is left as it is."""
    sentences = [_sentence(row) for row in rows]
    with transaction.atomic():
        # Two imports at once would each find a sentence missing.
        Course.objects.select_for_update().get(pk=course.pk)
        seen = set(Sentence.objects.filter(text__course=course).values_list(*COLUMNS, "links"))
        texts = {text.title: text for text in course.texts.all()}
        new = []
        for row, sentence in zip(rows, sentences, strict=True):
            if (content := (sentence.foreign, sentence.english, sentence.links)) not in seen:
                seen.add(content)
                title = (row["title"] or default_title)[:200]
                if title not in texts:
                    texts[title] = Text.objects.create(course=course, title=title)
                sentence.text = texts[title]
                new.append(sentence)
        Sentence.objects.bulk_create(new)
    return Imported(len(new), len(rows) - len(new), sum(not s.is_playable for s in new))


def _sentence(row: Row) -> Sentence:
    foreign, english = (" ".join(row.required(column).split()) for column in COLUMNS)
    sentence = Sentence(foreign=foreign, english=english, links=" ".join(row["links"].split()))
    try:
        sentence.clean_fields(exclude=["text"])
        sentence.clean()
    except ValidationError as problem:
        raise row.error(" ".join(problem.messages)) from problem
    return sentence
