from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from essays.models import Essay
from lms.access import taught_course


@require_safe
@login_required
def essay(request: HttpRequest, slug: str, essay_id: int) -> HttpResponse:
    course = taught_course(request, slug)
    essays = Essay.objects.with_results().filter(assignment__course=course)
    context = {"course": course, "essay": get_object_or_404(essays, pk=essay_id)}
    return render(request, "essays/essay.html", context)
