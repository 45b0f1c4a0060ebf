from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from lms.access import learner_for
from lms.pages import posted, refusals_shown_on
from lms.people import merging
from lms.people.forms import MergeForm
from lms.people.relations import counted
from lms.people.views.base import show


@login_required
def merge(request: HttpRequest, slug: str, learner_id: str) -> HttpResponse:
    """The learner in the path stays. The one in `?with=` is the duplicate."""
    kept = learner_for(request, slug, learner_id)
    wanted = request.GET.get("with", "").replace("\0", "")
    duplicate = kept.course.learners.filter(external_id=wanted).first()
    refusal = merging.why_no_merge(kept, duplicate) if duplicate else merging.GONE
    if refusal or not duplicate:
        messages.warning(request, refusal)
        return redirect("learner-edit", slug, learner_id)
    form = MergeForm(posted(request), accounts=[each.user for each in (kept, duplicate)])
    if form.is_valid():
        with refusals_shown_on(form):
            merged = merging.merge(kept, duplicate, form.cleaned_data.get("account"))
            messages.success(request, f"The two are now one learner, {merged}.")
            return redirect("learner-edit", slug, learner_id)
    return show(
        request,
        "merge",
        kept.course,
        learner=kept,
        duplicate=duplicate,
        both=[kept, duplicate],
        work=counted(kept, duplicate),
        form=form,
        refusal="" if form.is_bound else merging.foreseen_refusal(kept, duplicate),
    )
