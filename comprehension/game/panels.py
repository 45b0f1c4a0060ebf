from django.db.models import Count, Q, Sum
from django.http import HttpRequest

from comprehension.models import Sentence
from lms.models import Learner
from lms.registry import Panel


def totals(learner: Learner) -> dict[str, float]:
    playable = Sentence.objects.playable_in(learner.course)
    return learner.hits.aggregate(
        finished=Count("finished_at"),
        unfinished=Count("pk", filter=Q(finished_at=None, sentence__in=playable)),
        points=Sum("points", default=0),
    )


def own_game(request: HttpRequest, learner: Learner) -> Panel:
    context = {
        "course": learner.course,
        "learner": learner,
        "totals": totals(learner),
        "can_play": not learner.course.archived_at
        and Sentence.objects.playable_in(learner.course).exists(),
    }
    return Panel("comprehension/game/own_game.html", context)
