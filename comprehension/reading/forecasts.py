"""Works out how hard a text will be for each learner, before it is set."""

from collections.abc import Callable
from datetime import timedelta

from django.utils import timezone

from comprehension.apps import KIND
from comprehension.models import Sentence, Text
from comprehension.models.reading import Forecast
from comprehension.predictions import usable_version
from comprehension.reading.plans import Plan, plan_for
from comprehension.reading.registration import FORECAST_JOB
from language.lexicon import bare
from lms import jobs
from lms.cohorts import Cohort
from lms.models import Job, Learner, Predictor
from lms.training import fingerprint

MOST_SENTENCES = 20
_HARDEST_SHOWN = 4
# Play changes what a learner knows without any retraining.
_GOOD_FOR = timedelta(hours=6)


def sample_of(text: Text) -> list[Sentence]:
    """Evenly spaced through the text."""
    ids = list(text.sentences.filter(is_playable=True).values_list("pk", flat=True))
    count = min(len(ids), MOST_SENTENCES)
    return list(text.sentences.filter(pk__in=[ids[n * len(ids) // count] for n in range(count)]))


def are_current(text: Text, sample: list[Sentence]) -> bool:
    basis = _basis(text, sample, Predictor.objects.of(text.course, KIND))
    current = text.forecasts.filter(basis=basis, created_at__gt=timezone.now() - _GOOD_FOR)
    return not Cohort(text.course).learners.exclude(pk__in=current.values("learner")).exists()


def refresh(text: Text, sample: list[Sentence]) -> Job | None:
    """The job that brings the forecasts up to date, or that failed to. None if they are."""
    if text.course.archived_at or are_current(text, sample):
        return None
    predictor = Predictor.objects.of(text.course, KIND)
    last = predictor.jobs.filter(kind=FORECAST_JOB, part=text.pk).first()
    if last and last.is_active:
        return last
    return jobs.enqueue_unless_failing(FORECAST_JOB, predictor, part=text.pk) or last


def forecast(job: Job, report: jobs.Report) -> Callable[[], None]:
    text = Text.objects.filter(pk=job.part).first()
    if text is None or not (sample := sample_of(text)):
        return lambda: None
    basis, version = _basis(text, sample, job.model), usable_version(text.course)
    learners, made = list(Cohort(text.course).learners), []
    for done, learner in enumerate(learners):
        report("Trying the text on each learner's model", done / len(learners))
        plan = plan_for(version, learner, sample, text.target / 100)
        understood = sum(word.chance for words in plan.words for word in words.values())
        made.append(
            Forecast(
                learner=learner,
                text=text,
                basis=basis,
                understood=understood / plan.word_count,
                foreign_share=plan.foreign_words / plan.word_count,
                hardest=_hardest(sample, plan),
            )
        )

    def store() -> None:
        # Either may have been deleted meanwhile.
        present = set(text.course.learners.values_list("pk", flat=True))
        if Text.objects.filter(pk=text.pk).exists():
            text.forecasts.all().delete()
            Forecast.objects.bulk_create(row for row in made if row.learner_id in present)

    return store


def forget_forecasts(*learners: Learner) -> None:
    Forecast.objects.filter(learner__in=learners).delete()


def _hardest(sample: list[Sentence], plan: Plan) -> list[str]:
    """The words that they will stumble on most often."""
    misses: dict[str, tuple[float, str]] = {}
    for sentence, words in zip(sample, plan.words, strict=True):
        for token, word in words.items():
            if word.chance < 0.5:
                shown = sentence.bitext.foreign[token]
                misses[bare(shown)] = misses.get(bare(shown), (0,))[0] + 1 - word.chance, shown
    return [shown for _, shown in sorted(misses.values(), reverse=True)[:_HARDEST_SHOWN]]


def _basis(text: Text, sample: list[Sentence], predictor: Predictor) -> str:
    return fingerprint([predictor.live_id, text.target, *((s.pk, s.edition) for s in sample)])
