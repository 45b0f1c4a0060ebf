from django.core.exceptions import ValidationError
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce

from comprehension.models import Hit, Sentence
from lms.models import Learner


def next_sentence(learner: Learner) -> Sentence:
    plays = Hit.objects.filter(learner=learner, sentence=OuterRef("pk")).values("sentence")
    times = Coalesce(Subquery(plays.annotate(times=Count("pk")).values("times")), 0)
    sentence = Sentence.objects.playable_in(learner.course).order_by(times, "pk").first()
    if sentence is None:
        raise ValidationError("This course has no sentences to play yet.")
    return sentence
