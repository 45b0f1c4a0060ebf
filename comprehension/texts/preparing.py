"""The job that drafts a text's missing translations and links its words."""

from collections.abc import Callable, Sequence

from django.db.models import QuerySet

from comprehension.apps import KIND
from comprehension.engine.linking import link_pairs
from comprehension.engine.prose import as_written
from comprehension.engine.tokens import format_links, tokenise, with_additions_linked
from comprehension.models import Sentence, Text
from comprehension.models.texts import Doubt, Wording, fits
from comprehension.texts import editions
from comprehension.texts.registration import LINK_JOB
from language.downloads import DownloadError
from language.pretrained import released_after
from language.translation import translate, translator_name
from lms import jobs
from lms.languages import language_name
from lms.models import Course, Job, Predictor

_DRAFTING_SHARE = 0.8


def request_links(text: Text, sentences: QuerySet[Sentence]) -> None:
    with editions.editing(text.course):
        if sentences.update(awaits_links=True):
            Text.objects.filter(pk=text.pk).touch()
            jobs.enqueue(LINK_JOB, Predictor.objects.of(text.course, KIND), part=text.pk)


def prepare(job: Job, report: jobs.Report) -> Callable[[], jobs.Undone | None]:
    course = job.subject
    waiting = Sentence.objects.filter(text=job.part, awaits_links=True)
    sentences = list(waiting)
    # No learner meets a model's translation before the teacher could look at it.
    untranslated = list(waiting.filter(english="", text__is_published=False))
    drafts, undone = {}, None
    with released_after():
        try:
            drafts = _drafts(course, untranslated, report)
        except DownloadError:
            undone = jobs.Undone(
                f"The translation model {translator_name(course.language)} is not available, so "
                "nothing was drafted. Name another in LINGAUGE_TRANSLATOR."
            )
        english = {s: words for s in sentences if (words := drafts.get(s, s.english))}
        pairs = [(sentence.foreign.split(), words.split()) for sentence, words in english.items()]
        began, found = _DRAFTING_SHARE * bool(drafts), {}
        report("Linking words", began)
        for sentence, linked in zip(english, link_pairs(pairs), strict=True):
            found[sentence] = linked
            report("Linking words", began + (1 - began) * len(found) / len(pairs))

    def store() -> jobs.Undone | None:
        read = {sentence.pk: sentence.wording for sentence in sentences}
        with editions.editing(course):
            wordings = {}
            # The teacher's edits since then stand.
            for sentence in (s for s in waiting.all() if s.wording == read.get(s.pk)):
                sentence.awaits_links, wordings[sentence] = False, sentence.wording
                if (linked := found.get(sentence)) and sentence.added_tokens:
                    own = sentence.bitext.links
                    merged = with_additions_linked(own, linked.links, *sentence.added_tokens)
                    wordings[sentence] = sentence.wording._replace(links=format_links(merged))
                elif linked:
                    links = format_links(linked.links)
                    wordings[sentence] = Wording(sentence.foreign, english[sentence], links)
                    if sentence in drafts:
                        sentence.doubt = Doubt.DRAFTED
                    elif linked.is_doubtful:
                        sentence.doubt = sentence.doubt or Doubt.UNLIKE
            editions.revise(course, wordings)
        return undone

    return store


def _drafts(
    course: Course, sentences: Sequence[Sentence], report: jobs.Report
) -> dict[Sentence, str]:
    drafts: dict[Sentence, str] = {}
    if not sentences:
        return drafts
    report("Drafting the translation", 0)
    foreign = [as_written(sentence.foreign) for sentence in sentences]
    translations = translate(foreign, course.language, language_name(course.language))
    for sentence, translation in zip(sentences, translations, strict=True):
        tokens = tokenise(translation)
        drafts[sentence] = " ".join(tokens) if fits(tokens) else ""
        report("Drafting the translation", _DRAFTING_SHARE * len(drafts) / len(sentences))
    return drafts
