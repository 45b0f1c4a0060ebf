"""Adds a table of sentences to a course."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from comprehension.models import Hit, Sentence, Text
from comprehension.texts import editions
from lms.models import Course
from lms.tables import Row

COLUMNS = ("foreign", "english")


@dataclass(frozen=True)
class Imported:
    added: int
    given_links: int
    already_there: int
    # Of those added: no links, or nothing to guess.
    unplayable: int


def import_sentences(course: Course, rows: Sequence[Row], default_title: str) -> Imported:
    """Add all the rows or none. A known sentence takes new links, unless it has been played."""
    sentences = [sentence_in(row) for row in rows]
    with editions.editing(course):
        known = {_words(old): old for old in Sentence.objects.filter(text__course=course)}
        texts = {text.title: text for text in course.texts.all()}
        played = set(Hit.objects.filter(learner__course=course).values_list("sentence", flat=True))
        new, linked = [], {}
        for row, sentence in zip(rows, sentences, strict=True):
            old = known.setdefault(_words(sentence), sentence)
            if old is sentence:
                title = (row["title"] or default_title)[:200]
                if title not in texts:
                    texts[title] = Text.objects.create(course=course, title=title)
                sentence.text = texts[title]
                new.append(sentence)
            elif sentence.is_playable and sentence.links != old.links and old.pk not in played:
                if old.pk:
                    old.awaits_links, linked[old] = False, sentence.wording
                else:
                    old.foreign, old.english, old.links = sentence.wording
        editions.create(course, new)
        editions.revise(course, linked)
    skipped = len(rows) - len(new) - len(linked)
    return Imported(len(new), len(linked), skipped, sum(not s.is_playable for s in new))


def _words(sentence: Sentence) -> tuple[str, str]:
    """The same whether or not the punctuation has been spaced out for links."""
    return sentence.foreign.replace(" ", ""), sentence.english.replace(" ", "")


def sentence_in(row: Row) -> Sentence:
    foreign, english = (" ".join(row.required(column).split()) for column in COLUMNS)
    sentence = Sentence(foreign=foreign, english=english, links=" ".join(row["links"].split()))
    try:
        sentence.clean_fields(exclude=["text"])
        sentence.clean()
    except ValidationError as problem:
        raise row.error(" ".join(problem.messages)) from problem
    return sentence
