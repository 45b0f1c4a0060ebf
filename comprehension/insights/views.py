from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from comprehension.examples import learner_key
from comprehension.insights import hard_words, learning, past_hits, progress
from comprehension.insights.panels import class_strategies
from comprehension.insights.vocabulary import STAGES, counted, vocabulary_of
from comprehension.strategies import live_strategies
from lms.access import instructed_course, learner_for, may_change, taught_course
from lms.cohorts import Cohort
from lms.jobs import newest_job
from lms.pages import refusals_told, user_of
from lms.paging import page_of
from lms.registry import TRAIN

_WORDS_A_PAGE = 10
_HITS_A_PAGE = 15


@require_safe
@login_required
def understanding(request: HttpRequest, slug: str) -> HttpResponse:
    course = taught_course(request, slug)
    cohort = Cohort.of(request, course)
    page = page_of(request, hard_words.hardest_first(cohort), _WORDS_A_PAGE)
    context = class_strategies(cohort) | {
        "course": course,
        "page": page,
        "words": hard_words.explained(cohort, list(page)),
        "fewest_learners": hard_words.FEWEST_LEARNERS,
        "job": newest_job(course, TRAIN),
        "rounds_wanting": learning.rounds_wanting(course),
        "may_change": may_change(request, course),
    }
    return render(request, "comprehension/insights/understanding.html", context)


@require_POST
@login_required
def update(request: HttpRequest, slug: str) -> HttpResponse:
    course = instructed_course(request, slug)
    cohort = Cohort.of(request, course)
    with refusals_told(request):
        learning.learn_now(course, by=user_of(request))
    return redirect(reverse("understanding", args=[slug]) + cohort.query)


@require_safe
@login_required
def strategy(request: HttpRequest, slug: str, letter: str) -> HttpResponse:
    course = taught_course(request, slug)
    cohort, strategies = Cohort.of(request, course), live_strategies(course)
    groups = {each.id: each for each in strategies.groups} if strategies else {}
    if (group := groups.get(letter)) is None:
        raise Http404
    page = page_of(
        request, [each for each in cohort.learners if learner_key(each.pk) in group.keys]
    )
    plays = progress.by_learner(list(page))
    context = {
        "course": course,
        "cohort": cohort,
        "strategy": group,
        "page": page,
        "members": [(member, plays.get(member.pk)) for member in page],
    }
    return render(request, "comprehension/insights/members.html", context)


@require_safe
@login_required
def words(request: HttpRequest, slug: str, learner_id: str) -> HttpResponse:
    learner = learner_for(request, slug, learner_id)
    entries = vocabulary_of(learner)
    stage = next((each for each in STAGES if each.key == request.GET.get("stage")), None)
    context = {
        "course": learner.course,
        "learner": learner,
        "stages": counted(entries),
        "chosen": stage,
        "word_count": len(entries),
        "page": page_of(request, [entry for entry in entries if stage in (None, entry.stage)]),
    }
    return render(request, "comprehension/insights/words.html", context)


@require_safe
@login_required
def history(request: HttpRequest, slug: str, learner_id: str) -> HttpResponse:
    learner = learner_for(request, slug, learner_id)
    page = page_of(request, past_hits.played_by(learner), _HITS_A_PAGE)
    context = {
        "course": learner.course,
        "learner": learner,
        "page": page,
        "past_hits": past_hits.with_rounds(page),
    }
    return render(request, "comprehension/insights/history.html", context)
