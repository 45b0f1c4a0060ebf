"""This app's parts of the dashboards and of the admin's pages."""

import re

from django.db.models import Count, Q, Sum
from django.http import HttpRequest

from comprehension.apps import KIND
from comprehension.engine.clusters import MIN_HITS
from comprehension.models import Hit, Sentence
from comprehension.predictions import predict
from comprehension.strategies import Strategies
from lms.model_files import UnusableModel
from lms.models import Course, Learner, ModelVersion
from lms.registry import Column, Panel

_SENTENCES_OFFERED = 300


def class_columns(course: Course) -> list[Column]:
    tallies, strategies = Hit.objects.filter(learner__course=course).tallies(), _strategies(course)
    groups = {
        learner.pk: f"{group.id} · {group.name}"
        for group in (strategies.groups if strategies else [])
        for learner in group.learners
    }
    return [
        Column("Group", groups, numeric=False),
        Column("Sentences played", {pk: str(count) for pk, (count, _) in tallies.items()}),
        Column("Points a sentence", {pk: f"{points:.0f}" for pk, (_, points) in tallies.items()}),
    ]


def clusters(request: HttpRequest, course: Course) -> Panel:
    context = {"strategies": _strategies(course), "min_hits": MIN_HITS}
    return Panel("comprehension/clusters.html", context)


def strategy(request: HttpRequest, learner: Learner) -> Panel:
    context: dict[str, object] = {"min_hits": MIN_HITS}
    if strategies := _strategies(learner.course):
        context |= {
            "strategies": strategies,
            "weights": strategies.weights_of(learner),
            "group": strategies.group_of(learner),
            "has_own_weights": strategies.has_own_weights(learner),
            "is_regular": strategies.is_regular(learner),
        }
    return Panel("comprehension/strategy.html", context)


def understanding(request: HttpRequest, learner: Learner) -> Panel:
    version = ModelVersion.objects.live_for(learner.course, KIND)
    if version is None:
        return Panel("comprehension/understanding.html", {})
    sentences = Sentence.objects.playable_in(learner.course).select_related("text")
    search, wanted = request.GET.get("find", "").replace("\0", ""), request.GET.get("sentence", "")
    pattern = re.escape(search[:100])  # On SQLite, icontains ignores case only in ASCII.
    found = sentences.filter(Q(foreign__iregex=pattern) | Q(english__iregex=pattern))
    offered = list(found[:_SENTENCES_OFFERED])
    chosen = found.filter(pk=wanted).first() if wanted.isdecimal() and len(wanted) < 19 else None
    chosen = chosen or next(iter(offered), None)
    if chosen and chosen not in offered:
        offered.append(chosen)
    context: dict[str, object] = {"version": version, "offered": offered, "search": search}
    if chosen:
        try:
            [prediction] = predict(version, learner, [chosen])
        except UnusableModel as damage:
            context["problem"] = damage
        else:
            words = {word.token: word for word in prediction.words}
            tokens = [(text, words.get(n)) for n, text in enumerate(chosen.bitext.foreign)]
            context |= {"prediction": prediction, "tokens": tokens}
    return Panel("comprehension/understanding.html", context)


def own_game(request: HttpRequest, learner: Learner) -> Panel:
    totals = learner.hits.aggregate(
        played=Count("finished_at"), begun=Count("pk"), points=Sum("points", default=0)
    )
    can_play = Sentence.objects.playable_in(learner.course).exists()
    return Panel("comprehension/own_game.html", totals | {"learner": learner, "can_play": can_play})


def _strategies(course: Course) -> Strategies | None:
    version = ModelVersion.objects.live_for(course, KIND)
    return Strategies(course, version) if version else None
