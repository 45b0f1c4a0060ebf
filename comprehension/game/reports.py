"""A learner tells the teacher that a translation looks wrong."""

from django.core.exceptions import ValidationError
from django.db import transaction

from comprehension.models import Report, Sentence
from language.lexicon import words_in
from lms.locks import lock_learners
from lms.models import Learner

MAX_NOTE_LENGTH = 300
MAX_WAITING = 20


def reportable_words(sentence: Sentence) -> dict[int, str]:
    return {token: word for token, word in enumerate(sentence.foreign.split()) if words_in(word)}


@transaction.atomic
def report_translation(
    learner: Learner, sentence: Sentence, token: int | None, note: str
) -> Report:
    """With no token, it is about the whole sentence. A repeat replaces the note, if it has one."""
    note = " ".join(note.replace("\0", "").split())
    if not learner.hits.filter(sentence=sentence).exists():
        raise ValidationError("You can report only a sentence that you have played.")
    if token is not None and token not in reportable_words(sentence):
        raise ValidationError("That word is not in the sentence. Choose another.")
    if len(note) > MAX_NOTE_LENGTH:
        raise ValidationError(f"A note may have at most {MAX_NOTE_LENGTH} characters.")

    # Of a double click's two requests, the second waits here and then finds the first's report.
    lock_learners(learner.pk)
    waiting = learner.reports.filter(settled_at=None)
    if report := waiting.filter(sentence=sentence, token=token).first():
        report.note = note or report.note
        report.save(update_fields=["note"])
        return report
    if waiting.count() >= MAX_WAITING:
        raise ValidationError(
            f"You have {MAX_WAITING} reports waiting. "
            "You can send more once your teacher has looked at them."
        )
    return learner.reports.create(sentence=sentence, token=token, note=note)
