from typing import Any

from django.db.models import Count, QuerySet, Sum
from django.http import HttpRequest

from comprehension.models import Hit, Sentence
from lms.models import Learner
from lms.queries import prepared
from lms.registry import Panel


def totals(learner: Learner) -> dict[str, float]:
    finished, points = next(iter(_totals(learner.pk)), (0, 0))
    return {"finished": finished, "points": points}


@prepared
def _totals(learner: int) -> QuerySet[Hit, Any]:
    hits = Hit.objects.filter(learner=learner).values("learner")
    return hits.annotate(count=Count("finished_at"), sum=Sum("points")).values_list("count", "sum")


def own_game(request: HttpRequest, learner: Learner) -> Panel:
    playable = Sentence.objects.playable_in(learner.course)
    unfinished = learner.hits.filter(finished_at=None, sentence__in=playable).count()
    context = {
        "course": learner.course,
        "learner": learner,
        "totals": totals(learner) | {"unfinished": unfinished},
        "can_play": not learner.course.archived_at and playable.exists(),
    }
    return Panel("comprehension/game/own_game.html", context)
