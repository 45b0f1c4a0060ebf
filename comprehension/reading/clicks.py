"""The words that a learner has asked for while reading."""

from collections.abc import Iterator
from datetime import datetime

from comprehension.models import Sentence
from comprehension.models.reading import Click
from lms.models import Learner


def asked_for(learner: Learner) -> Iterator[tuple[str, str, datetime]]:
    """Each with its time and its reference as the teacher has it now, the latest first."""
    own = Click.objects.filter(reading__learner=learner).order_by("-pk")
    fields = "reading", "place", "token", "foreign", "reference", "created_at"
    plans = dict(learner.readings.filter(pk__in=own.values("reading")).values_list("pk", "plan"))
    clicks = [click for click in own.values_list(*fields) if click[0] in plans]
    sentences = Sentence.objects.in_bulk({plans[pk][place][0] for pk, place, *_ in clicks})
    for reading, place, token, foreign, told, time in clicks:
        pk, edition, _ = plans[reading][place]
        is_edited = pk in sentences and sentences[pk].edition != edition
        bitext = sentences[pk].bitext if is_edited else None
        if bitext and token in bitext.boxes and bitext.foreign[token] == foreign:
            yield foreign, bitext.reference(token), time
        else:
            yield foreign, told, time
