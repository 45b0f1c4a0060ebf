"""The pages that a launch may land on, other than an activity's own."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from lms import activities
from lms.access import instructed_course
from lms.cohorts import Cohort
from lms.lti.grades.outbox import link_launched
from lms.lti.linking import arrival
from lms.lti.linking.contexts import awaits_set_up
from lms.lti.linking.forms import ActivitiesForm
from lms.lti.linking.links import choose
from lms.lti.models.links import Link
from lms.models import Learner
from lms.pages import posted, refusals_shown_on
from lms.people.courses import change_course
from lms.people.forms import CourseForm
from lms.registry import Panel


@login_required
def set_up(request: HttpRequest, slug: str) -> HttpResponse:
    course, asked = instructed_course(request, slug), request.GET.get("next", "")
    is_here = asked.startswith("/") and url_has_allowed_host_and_scheme(asked, allowed_hosts=None)
    onward = redirect(asked if is_here else course)
    if not awaits_set_up(course):  # Another teacher has answered.
        return onward
    form = CourseForm(posted(request))
    form.initial = {"title": course.title}
    if form.is_valid():
        with refusals_shown_on(form):
            change_course(course, **form.cleaned_data)
            return onward
    return render(request, "lms/lti/linking/set_up.html", {"course": course, "form": form})


@require_safe
@login_required
def closed(request: HttpRequest, slug: str, link_id: int) -> HttpResponse:
    """Tells a learner why a link does not open, and leads on once it does. 0 is the course."""
    learner = get_object_or_404(Learner, course__slug=slug, user=request.user.pk)
    links = Link.objects.filter(context__course=learner.course)
    link = get_object_or_404(links, pk=link_id) if link_id else None
    if not (reason := arrival.why_closed(link, learner)):
        return redirect(arrival.learners_path(link))
    has_more = learner.is_active and not awaits_set_up(learner.course)
    context = {"course": learner.course, "link": link, "reason": reason, "has_more": has_more}
    return render(request, "lms/lti/linking/closed.html", context)


@login_required
def link(request: HttpRequest, slug: str, link_id: int) -> HttpResponse:
    course = instructed_course(request, slug)
    link = get_object_or_404(Link, context__course=course, pk=link_id)
    current = activities.find(course, link.kind, link.activity_id)
    initial = {"chosen": [current.value] if current else []}
    form = ActivitiesForm(posted(request), course=course, initial=initial)
    if "whole_course" in request.POST:
        choose(link, ("", 0))
        messages.success(request, f"“{link}” now opens the whole course.")
        return redirect(course)
    if form.is_valid():
        [activity] = form.cleaned_data["chosen"]
        choose(link, activity.key)
        link_launched(link)
        messages.success(request, f"“{link}” now opens “{activity.title}”.")
        return redirect(activity.teachers_path)
    context = {"course": course, "link": link, "form": form, "current": current}
    return render(request, "lms/lti/linking/link.html", context)


def offer_an_activity(request: HttpRequest, cohort: Cohort) -> Panel | None:
    """On the overview, for a teacher who came by a link that has no activity."""
    bare = Link.objects.filter(context__course=cohort.course, kind="")
    asked = request.GET.get("link")
    link = next((each for each in bare if str(each.pk) == asked), None) if asked else None
    if link is None:
        return None
    return Panel("lms/lti/linking/offer.html", {"course": cohort.course, "link": link})
