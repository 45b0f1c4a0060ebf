from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from lms import terms
from lms.access import instructed_course
from lms.archives import Archived, refuse_if_archived
from lms.pages import posted, user_of
from lms.people.views.base import show

_STARTED = "The new term has begun. Essays have no due dates now, so set the new ones."


class NewTermForm(forms.Form):
    name = forms.CharField(
        label="Name of the term that ends",
        max_length=terms.LONGEST_NAME,
        help_text="It follows the title of the archived course, such as Autumn 2026.",
    )
    term = forms.IntegerField(widget=forms.HiddenInput)  # So that a second click ends no second.


@login_required
def new_term(request: HttpRequest, slug: str) -> HttpResponse:
    course = instructed_course(request, slug)
    refuse_if_archived(course)
    initial = {"name": terms.usual_name(course), "term": course.pk}
    form = NewTermForm(posted(request), initial=initial)
    if not form.is_valid():
        return show(request, "new_term", course, form=form, learners=course.learners.count())
    try:
        if form.cleaned_data["term"] == course.pk:
            terms.start_new_term(course, form.cleaned_data["name"], user_of(request))
    except Archived:
        pass  # The first click of two has ended it.
    except terms.NothingToArchive:
        return redirect(request.path)
    messages.success(request, _STARTED)
    return redirect("course", slug)
