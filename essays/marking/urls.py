from django.urls import path

from essays.marking.views import assignment, essay, release

_ASSIGNMENT = "essays/assignments/<slug:assignment_slug>/"

urlpatterns = [
    path("essays/<int:essay_id>/", essay.essay, name="essay"),
    path(_ASSIGNMENT, assignment.assignment, name="assignment"),
    path(f"{_ASSIGNMENT}release/", release.release, name="release"),
    path(f"{_ASSIGNMENT}marks.<str:extension>", release.download_marks, name="marks-download"),
]
