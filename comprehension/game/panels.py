from django.db.models import Count, Sum
from django.http import HttpRequest

from comprehension.models import Sentence
from lms.models import Learner
from lms.registry import Panel


def own_game(request: HttpRequest, learner: Learner) -> Panel:
    totals = learner.hits.aggregate(
        played=Count("finished_at"), begun=Count("pk"), points=Sum("points", default=0)
    )
    can_play = Sentence.objects.playable_in(learner.course).exists()
    return Panel(
        "comprehension/game/own_game.html", totals | {"learner": learner, "can_play": can_play}
    )
