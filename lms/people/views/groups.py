from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from lms.access import course_for
from lms.models import Group
from lms.pages import posted, refusals_shown_on
from lms.paging import page_of
from lms.people.forms import GroupForm
from lms.people.learners import delete_group, name_group
from lms.people.relations import counted
from lms.people.views.base import show


@login_required
def groups(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(request, slug)
    form = GroupForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            group = name_group(Group(course=course), form.cleaned_data["name"])
            messages.success(request, f"Made the group {group}.")
            return redirect(request.path)
    sized = course.groups.annotate(size=Count("learners", filter=Q(learners__is_active=True)))
    return show(request, "groups", course, form=form, page=page_of(request, sized.order_by("name")))


@login_required
def rename(request: HttpRequest, slug: str, group_id: int) -> HttpResponse:
    group = get_object_or_404(course_for(request, slug).groups, pk=group_id)
    form = GroupForm(posted(request), initial={"name": group.name})
    if form.is_valid():
        with refusals_shown_on(form):
            name_group(group, form.cleaned_data["name"])
            messages.success(request, f"The group is now called {group}.")
            return redirect("groups", slug)
    return show(request, "rename_group", group.course, group=group, form=form)


@login_required
def delete(request: HttpRequest, slug: str, group_id: int) -> HttpResponse:
    group = get_object_or_404(course_for(request, slug).groups, pk=group_id)
    if request.method == "POST":
        delete_group(group)
        messages.success(
            request, f"Deleted the group {group}. Its learners are still in the class."
        )
        return redirect("groups", slug)
    return show(request, "delete_group", group.course, group=group, losses=counted(group))
