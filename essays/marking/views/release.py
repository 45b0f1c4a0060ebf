from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_safe

from essays.marking import releasing
from essays.marking.activity import model_context
from essays.marking.mark_sheet import mark_sheet
from essays.marking.outcomes import outcomes
from essays.marking.stages import Stage, essays_of
from essays.models import Assignment
from essays.pages import frame, taught_assignment
from lms import spreadsheets
from lms.cohorts import Cohort
from lms.pages import user_of
from lms.paging import page_of

_TITLES = {
    "all": "All",
    "marks": "Yours to release",
    "estimates": "Estimates",
    "unready": "Need your mark",
    "released": "Released",
    "changed": "Changed",
}


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def release(request: HttpRequest, slug: str, assignment_slug: str) -> HttpResponse:
    assignment = taught_assignment(request, slug, assignment_slug)
    context = frame(request, assignment)
    cohort = context["cohort"]
    if request.method == "POST":
        (_withdraw if "withdraw" in request.POST else _release)(request, cohort, assignment)
        return redirect(request.get_full_path())
    everything = outcomes(essays_of(cohort, assignment), assignment.scale)
    lists = {
        "all": everything,
        "marks": [each for each in everything if each.given and each.is_due],
        "estimates": [each for each in everything if each.estimate],
        "unready": [each for each in everything if not each.offer],
        "released": [each for each in everything if each.released],
        "changed": [each for each in everything if each.row["stage"] == Stage.CHANGED],
    }
    show = wanted if lists.get(wanted := request.GET.get("show", "")) else "all"
    page = page_of(request, lists[show])
    context |= {
        "scale": assignment.scale,
        "lists": lists,
        "tabs": [(name, title, len(lists[name])) for name, title in _TITLES.items()],
        "show": show,
        "page": page,
        "has_ticks": any(each.is_due for each in page),
        # One field names them all, since Django refuses a form of over a thousand fields.
        "all_marks": " ".join(each.token for each in lists["marks"]),
        "all_estimates": " ".join(each.token for each in lists["estimates"]),
        "all_released": " ".join(str(each.row["pk"]) for each in lists["released"]),
    }
    return render(request, "essays/marking/release.html", context | model_context(assignment))


@require_safe
@login_required
def download_marks(
    request: HttpRequest, slug: str, assignment_slug: str, extension: str
) -> FileResponse:
    assignment = taught_assignment(request, slug, assignment_slug)
    cohort = Cohort.of(request, assignment.course)
    name = slugify(f"{assignment.slug} {cohort.group or ''} marks", allow_unicode=True)
    return spreadsheets.download(mark_sheet(cohort, assignment), name, extension)


def _release(request: HttpRequest, cohort: Cohort, assignment: Assignment) -> None:
    marks, accepted = _named(request, "release"), _named(request, "accept")
    if not marks and not accepted:
        messages.info(request, "Tick the essays to release first.")
        return
    done = releasing.release(cohort, assignment, user_of(request), marks=marks, accepted=accepted)
    counts = {"mark{} of yours": done.marks, "accepted estimate{}": done.estimates}
    if told := [f"{n:,} {what.format(pluralize(n))}" for what, n in counts.items() if n]:
        messages.success(request, f"Released {' and '.join(told)}.")
    elif not done.left_out:
        messages.info(request, "Those are already released.")
    if done.left_out:
        messages.warning(
            request,
            f"{done.left_out:,} {pluralize(done.left_out, 'essay was,essays were')} left out, "
            "because the mark, estimate, comment, text or writer changed after the page was shown. "
            "Look again, then release what is here now.",
        )


def _withdraw(request: HttpRequest, cohort: Cohort, assignment: Assignment) -> None:
    count = releasing.withdraw(cohort, assignment, _named(request, "withdraw"), user_of(request))
    messages.success(request, f"Withdrew {count:,} released mark{pluralize(count)}.")


def _named(request: HttpRequest, field: str) -> list[str]:
    return " ".join(request.POST.getlist(field)).split()
