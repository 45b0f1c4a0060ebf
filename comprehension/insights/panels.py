"""This app's parts of the dashboards and of the admin's pages."""

import re

from django.db.models import Q
from django.http import HttpRequest

from comprehension.apps import EVALUATE_JOB, KIND
from comprehension.engine.clusters import MIN_HITS
from comprehension.evaluation_tables import STAR, plots, tables
from comprehension.models import Evaluation, Hit, Sentence
from comprehension.predictions import predict, why_little_evidence
from comprehension.strategies import Strategies
from lms.model_files import UnusableModel
from lms.models import Course, Job, Learner, ModelVersion
from lms.registry import Column, Panel

_SENTENCES_OFFERED = 300


def class_columns(course: Course, learners: list[Learner]) -> list[Column]:
    tallies, strategies = Hit.objects.filter(learner__course=course).tallies(), _strategies(course)
    groups = {
        int(key): f"{group.id} · {group.name}"
        for group in (strategies.groups if strategies else [])
        for key in group.keys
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
    sentences = Sentence.objects.playable_in(learner.course).select_related("text")
    search, wanted = request.GET.get("find", "").replace("\0", ""), request.GET.get("sentence", "")
    pattern = re.escape(search[:100])  # On SQLite, icontains ignores case only in ASCII.
    found = sentences.filter(Q(foreign__iregex=pattern) | Q(english__iregex=pattern))
    offered = list(found[:_SENTENCES_OFFERED])
    chosen = found.filter(pk=wanted).first() if wanted.isdecimal() and len(wanted) < 19 else None
    chosen = chosen or next(iter(offered), None)
    if chosen and chosen not in offered:
        offered.append(chosen)
    context: dict[str, object] = {
        "version": version,
        "offered": offered,
        "search": search,
        "little_evidence": why_little_evidence(version, learner),
    }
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


def evaluation(request: HttpRequest, version: ModelVersion) -> Panel | None:
    if version.predictor.kind != KIND:
        return None
    context: dict[str, object] = {"version": version, "star": STAR}
    if found := Evaluation.objects.filter(version=version).first():
        results = found.results
        context |= {"results": results, "tables": tables(results), "plots": plots(results)}
    elif version.is_live or version == version.predictor.versions.first():
        jobs = version.predictor.jobs.filter(kind=EVALUATE_JOB)
        context["job"] = jobs.filter(state=Job.State.RUNNING).first() or jobs.first()
    return Panel("comprehension/evaluation.html", context)


def live_evaluation(request: HttpRequest, course: Course) -> Panel | None:
    version = ModelVersion.objects.live_for(course, KIND)
    return evaluation(request, version) if version else None


def _strategies(course: Course) -> Strategies | None:
    version = ModelVersion.objects.live_for(course, KIND)
    return Strategies(course, version) if version else None
