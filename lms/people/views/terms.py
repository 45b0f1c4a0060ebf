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
    drop_unsent_grades = forms.BooleanField(label="End the term without the unsent grades")
    term = forms.IntegerField(widget=forms.HiddenInput)  # So that a second click ends no second.


@login_required
def new_term(request: HttpRequest, slug: str) -> HttpResponse:
    course = instructed_course(request, slug)
    refuse_if_archived(course)
    initial = {"name": terms.usual_name(course), "term": course.pk}
    form = NewTermForm(posted(request), initial=initial)
    if not (unsent := terms.unsent_grades(course)):
        del form.fields["drop_unsent_grades"]
    if not form.is_valid():
        learners = course.learners.count()
        return show(request, "new_term", course, form=form, learners=learners, unsent=unsent)
    try:
        if form.cleaned_data.pop("term") == course.pk:
            terms.start_new_term(course, by=user_of(request), **form.cleaned_data)
    except Archived:
        pass  # The first click of two has ended it.
    except (terms.NothingToArchive, terms.GradesUnsent):  # The page now says so.
        return redirect(request.path)
    messages.success(request, _STARTED)
    return redirect("course", slug)
