"""What the teacher's pages show of texts and sentences."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from comprehension.engine.prose import as_written
from comprehension.models import Report, Sentence, Text
from comprehension.models.texts import Doubt
from comprehension.texts.registration import LINK_JOB, RESCORE_JOB
from comprehension.texts.synonyms import reporters_guesses
from language.lexicon import words_in
from lms.jobs import newest_job
from lms.models import Course, Job

_NOTES_SHOWN = 5


class Glossed(NamedTuple):
    foreign: str
    english: str
    is_unlinked: bool


class Line(NamedTuple):
    number: int
    sentence: Sentence

    @property
    def english(self) -> str:
        return as_written(self.sentence.english)

    @property
    def words(self) -> list[Glossed]:
        bitext = self.sentence.bitext
        meant = defaultdict(list)
        for i, j in sorted(set(bitext.links)):
            meant[i].append(bitext.english[j])
        return [
            Glossed(token, " ".join(meant[i]), bool(bitext.links) and not meant[i])
            if words_in(token)
            else Glossed(token, "", False)
            for i, token in enumerate(bitext.foreign)
        ]


class Complaint(NamedTuple):
    """The open reports about one word, or about the whole sentence."""

    token: int | None
    word: str
    total: int
    newest: list[tuple[Report, list[tuple[int, str, str]]]]  # Each with its reporter's guesses.


def open_reports() -> QuerySet[Report]:
    return Report.objects.filter(settled_at=None)


def needing_a_look() -> Q:
    is_reported = Exists(open_reports().filter(sentence=OuterRef("pk")))
    return ~Q(doubt="") | Q(links="", awaits_links=False) | Q(is_reported)


def with_report_counts(sentences: QuerySet[Sentence]) -> QuerySet[Any]:
    return sentences.annotate(reported=count_of(open_reports(), "sentence"))


def texts_of(course: Course) -> QuerySet[Any]:
    busy = Job.objects.filter(kind=LINK_JOB, part=OuterRef("pk"), state__in=Job.ACTIVE)
    return course.texts.annotate(
        sentence_count=count_of(Sentence.objects.all(), "text"),
        to_check=count_of(Sentence.objects.filter(needing_a_look()), "text"),
        reported=count_of(open_reports(), "sentence__text"),
        is_busy=Exists(busy),
    ).order_by("-pk")


def work_on(text: Text) -> dict[str, Job | None]:
    """The jobs that are under way, and those whose failure still leaves something undone."""
    undone = {
        "linking": (LINK_JOB, text.pk, text.sentences.filter(awaits_links=True)),
        "rescoring": (RESCORE_JOB, 0, text.sentences.unmarked()),
    }
    return {
        name: newest_job(text.course, kind, part) if sentences.exists() else None
        for name, (kind, part, sentences) in undone.items()
    }


def drafting_failure(text: Text) -> Job | None:
    """The newest job, if it linked all that it could and failed only to draft."""
    job = newest_job(text.course, LINK_JOB, text.pk)
    is_linked = not text.sentences.filter(awaits_links=True).exists()
    return job if job and job.state == Job.State.FAILED and is_linked else None


def counts(text: Text) -> dict[str, int]:
    return text.sentences.aggregate(
        all=Count("pk"),
        doubted=Count("pk", ~Q(doubt="")),
        drafted=Count("pk", Q(doubt=Doubt.DRAFTED)),
        untranslated=Count("pk", Q(english="")),
        unlinked=Count("pk", Q(links="") & ~Q(english="")),
    )


def complaints(sentence: Sentence) -> list[Complaint]:
    by_token = defaultdict(list)
    for report in (
        open_reports().filter(sentence=sentence).select_related("learner").order_by("-pk")
    ):
        by_token[report.token].append(report)
    words: dict[int | None, str] = dict(enumerate(sentence.foreign.split()))
    shown = {token: reports[:_NOTES_SHOWN] for token, reports in by_token.items()}
    guesses = reporters_guesses(sentence, [report for some in shown.values() for report in some])
    return [
        Complaint(
            token, words.get(token, ""), len(reports), [(r, guesses[r]) for r in shown[token]]
        )
        for token, reports in by_token.items()
    ]


def count_of(rows: QuerySet[Any], owner: str) -> Coalesce:
    own = rows.filter(**{owner: OuterRef("pk")}).order_by().values(owner)
    return Coalesce(Subquery(own.annotate(total=Count("pk")).values("total")), 0)
