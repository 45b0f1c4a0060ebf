from io import BytesIO

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from essays.models.writing import EssayVersion
from essays.pages import frame
from essays.writing.forms.essays import ReassignForm
from essays.writing.handing_in import versions_of
from essays.writing.views.shared import essays_in, saves
from lms.access import course_for, own_enrolment, taught_course
from lms.pages import posted, user_of


@login_required
def versions(request: HttpRequest, slug: str, essay_id: int) -> HttpResponse:
    essay = get_object_or_404(essays_in(course_for(request, slug)), pk=essay_id)
    context = frame(request, essay.assignment)
    form = ReassignForm(posted(request), essay, user_of(request))
    if other := form.essay_in_the_way():
        swap = reverse("essay-swap", args=[slug, essay.pk, other.pk])
        return redirect(swap + context["cohort"].query)
    if saves(form):
        messages.success(request, f"The essay now belongs to {form.cleaned_data['learner']}.")
        if form.moved.leaves_own_essay:
            messages.info(request, f"{essay.learner} keeps what they had handed in themselves.")
        if form.moved.undid_release:
            messages.warning(request, "Its mark is no longer released. Check it, then release it.")
        return redirect(request.get_full_path())
    context |= {"essay": essay, "versions": versions_of(essay), "form": form}
    return render(request, "essays/writing/versions.html", context)


@require_safe
@login_required
def original(request: HttpRequest, slug: str, essay_id: int, number: int) -> FileResponse:
    course = taught_course(request, slug)
    return _download(essay__assignment__course=course, essay__pk=essay_id, number=number)


@require_safe
@never_cache
@login_required
def own_original(
    request: HttpRequest, slug: str, assignment_slug: str, number: int
) -> FileResponse:
    learner = own_enrolment(request, slug)
    return _download(essay__learner=learner, essay__assignment__slug=assignment_slug, number=number)


def _download(**which: object) -> FileResponse:
    version = get_object_or_404(EssayVersion.objects.exclude(file_name=""), **which)
    # Never as its own type: a learner's HTML would run in the teacher's session.
    return FileResponse(
        BytesIO(version.file),
        as_attachment=True,
        filename=version.file_name,
        content_type="application/octet-stream",
    )
