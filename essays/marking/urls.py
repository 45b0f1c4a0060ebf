from django.urls import path

from essays.marking import views
from lms.unbuilt import unbuilt

urlpatterns = [
    path("essays/<int:essay_id>/", views.essay, name="essay"),
    path("essays/assignments/<slug:assignment_slug>/", unbuilt, name="assignment"),
    path("essays/assignments/<slug:assignment_slug>/release/", unbuilt, name="release"),
    path(
        "essays/assignments/<slug:assignment_slug>/marks.<str:extension>",
        unbuilt,
        name="marks-download",
    ),
]
