from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from lms.access import course_for, may_change
from lms.lti.grades import choices, states
from lms.lti.grades.addresses import same_item
from lms.lti.models.grades import Column
from lms.lti.models.launches import Context
from lms.pages import posted, refusals_shown_on, refusals_told
from lms.paging import page_of
from lms.panels import render_panels
from lms.registry import Hook


@require_safe
@login_required
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    context = _taught_context(request, slug)
    activities = states.activities(context, Column.objects.linked().filter(context=context))
    listed = {link for activity in activities for link in activity.links}
    shown = {
        "activities": activities,
        "other_links": [link for link in context.links.order_by("pk") if link not in listed],
        "panels": render_panels(Hook.LMS_PANEL, request, context),
    }
    return render(request, "lms/lti/grades/overview.html", _frame(request, context) | shown)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def column(request: HttpRequest, slug: str, column_id: int) -> HttpResponse:
    activity = _taught_activity(request, slug, column_id)
    column, form = activity.column, activity.source.form(posted(request))
    if form and form.is_valid():
        with refusals_shown_on(form):
            choices.choose(column, form.choice)
            messages.success(request, "Saved. The gradebook will follow.")
            return redirect(column)
    show = wanted if activity.counts.get(wanted := request.GET.get("show", "")) else ""
    grades = column.grades.filter(states.LISTS[show][1]) if show else column.grades.all()
    by_name = grades.select_related("learner").order_by("learner__name", "learner", "pk")
    page = page_of(request, by_name)
    shown = {
        "activity": activity,
        "form": form,
        "links": [(link, same_item(link.line_item_url, column.url)) for link in activity.links],
        "tabs": [(name, title, activity.counts[name]) for name, (title, _) in states.LISTS.items()],
        "show": show,
        "page": page,
        "rows": [states.tell(grade, column.context.platform) for grade in page],
        "has_failures": choices.failed(column).exists(),
    }
    return render(request, "lms/lti/grades/column.html", _frame(request, column.context) | shown)


@require_POST
@login_required
def resend(
    request: HttpRequest, slug: str, column_id: int, grade_id: int | None = None
) -> HttpResponse:
    column = _taught_activity(request, slug, column_id).column
    grade = None if grade_id is None else get_object_or_404(column.grades, pk=grade_id)
    with refusals_told(request):
        if count := choices.send_again(column, grade):
            messages.success(request, f"{count:,} grade{pluralize(count)} will be sent again.")
        else:
            messages.info(request, "There is nothing to send again.")
    return redirect(f"{column.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?"))


@require_POST
@login_required
def use_link(request: HttpRequest, slug: str, column_id: int, link_id: int) -> HttpResponse:
    column = _taught_activity(request, slug, column_id).column
    link = get_object_or_404(column.links, pk=link_id)
    with refusals_told(request):
        choices.use_column_of(column, link)
        messages.success(
            request,
            f"Grades now go to the column of “{link}”. Any that are in the other column stay "
            "there, so delete it in the LMS.",
        )
    return redirect(column)


def _taught_context(request: HttpRequest, slug: str) -> Context:
    contexts = Context.objects.select_related("course", "deployment__platform")
    return get_object_or_404(contexts, course=course_for(request, slug))


def _taught_activity(request: HttpRequest, slug: str, column_id: int) -> states.Activity:
    context = _taught_context(request, slug)
    columns = Column.objects.linked().filter(context=context, pk=column_id)
    if not (found := states.activities(context, columns)):
        raise Http404
    return found[0]


def _frame(request: HttpRequest, context: Context) -> dict[str, Any]:
    course = context.course
    return {
        "course": course,
        "platform": context.platform,
        "outage": states.outage_of(context),
        "may_change": may_change(request, course) and not course.archived_at,
    }
