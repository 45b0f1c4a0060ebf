"""This app's parts of the dashboards and of the admin's pages."""

from typing import Any

from django.http import HttpRequest
from django.utils.dateformat import format as format_date

from comprehension.apps import EVALUATE_JOB, KIND
from comprehension.engine.clusters import MIN_HITS
from comprehension.evaluation_tables import STAR, plots, tables
from comprehension.insights import learning, past_hits, progress
from comprehension.insights.explorer import explore
from comprehension.insights.heat_map import SHADES, heat_map
from comprehension.insights.vocabulary import counted, vocabulary_of
from comprehension.models import Evaluation, Hit
from comprehension.strategies import Strategies, live_strategies
from lms.cohorts import Cohort
from lms.models import Course, Job, Learner, ModelVersion
from lms.registry import Column, Panel

_HITS_SHOWN = 3
_WORDS_TO_REVISE = 12


def class_columns(course: Course, learners: list[Learner]) -> list[Column]:
    if not (plays := progress.by_learner(learners)):
        return []
    shares = {pk: f"{play.share:.0%}" for pk, play in plays.items() if play.share is not None}
    days = {pk: format_date(play.last_day, "j M") for pk, play in plays.items()}
    columns = [
        Column("Sentences played", {pk: f"{play.sentences:,}" for pk, play in plays.items()}),
        Column("Right first time", shares),
        Column("Last played", days),
    ]
    if (strategies := live_strategies(course)) and strategies.groups:
        names = {each.pk: group.name for each in learners if (group := strategies.group_of(each))}
        columns.append(Column("Strategy", names, numeric=False))
    return columns


def class_progress(request: HttpRequest, cohort: Cohort) -> Panel | None:
    if not (size := cohort.learners.count()):
        return None
    context: dict[str, Any] = {"cohort": cohort, "size": size}
    if days := progress.by_day(cohort.learners):
        series = {str(cohort.group or "Everyone"): days}
        if cohort.group:
            series["Whole course"] = progress.by_day(Cohort(cohort.course).learners)
        context |= {
            "ever": progress.total(days.values()),
            "week": progress.total(p for day, p in days.items() if day > progress.week_ago()),
            "playing": progress.count_playing(cohort.learners),
            "charts": progress.charts(series),
        }
    return Panel("comprehension/insights/class_progress.html", context)


def class_strategies(cohort: Cohort) -> dict[str, Any]:
    context: dict[str, Any] = {"cohort": cohort, "min_hits": MIN_HITS, "shades": SHADES}
    if strategies := live_strategies(cohort.course):
        learners = list(cohort.learners.only("course", "name", "external_id", "told_apart_by"))
        context |= {
            "strategies": strategies,
            "map": heat_map(strategies, learners),
            "next_run": learning.next_run(cohort.course),
        }
    return context


def admin_strategies(request: HttpRequest, course: Course) -> Panel:
    return Panel("comprehension/insights/strategies.html", class_strategies(Cohort(course)))


def one_learner(request: HttpRequest, learner: Learner) -> Panel:
    """Several panels in one, so that the version's findings are read once."""
    strategies, words = live_strategies(learner.course), vocabulary_of(learner)
    version = strategies.version if strategies else None
    context = {
        "learner": learner,
        "version": version,
        "explorer": explore(learner, version, request.GET),
        "progress": _own_progress(learner),
        "strategy": _own_strategy(strategies, learner) if strategies else None,
        "min_hits": MIN_HITS,
        "stages": counted(words),
        "word_count": len(words),
        "to_revise": [word for word in words if word.is_worth_revising][:_WORDS_TO_REVISE],
        "past_hits": past_hits.with_rounds(past_hits.played_by(learner)[:_HITS_SHOWN]),
    }
    return Panel("comprehension/insights/learner.html", context)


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
    version = ModelVersion.objects.defer("findings").live_for(course, KIND)
    return evaluation(request, version) if version else None


def _own_progress(learner: Learner) -> dict[str, Any] | None:
    if not (own := progress.by_day([learner])):
        return None
    groups = list(learner.groups.all())
    cohort = Cohort(learner.course, groups[0] if len(groups) == 1 else None)
    classmates, usual = str(cohort.group or "The class"), progress.by_day(cohort.learners)
    _, points = Hit.objects.filter(learner=learner).tallies().get(learner.pk, (0, None))
    return {
        "own": progress.total(own.values()),
        "classmates": classmates,
        "usual": progress.total(usual.values()),
        "points": points,
        "charts": progress.charts({"This learner": own, classmates: usual}),
    }


def _own_strategy(strategies: Strategies, learner: Learner) -> dict[str, Any]:
    is_regular = strategies.is_regular(learner)
    return {
        "weights": strategies.weights_of(learner),
        "group": strategies.group_of(learner),
        "trait": next(iter(strategies.standouts([learner])), None) if is_regular else None,
        "is_regular": is_regular,
        "is_too_early": strategies.is_too_early,
        "next_run": learning.next_run(learner.course),
        "why_no_groups": strategies.why_no_groups,
    }
