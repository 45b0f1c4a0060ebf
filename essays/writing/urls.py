from django.urls import path

from lms.unbuilt import unbuilt

urlpatterns = [
    path("essays/", unbuilt, name="assignments"),
    path("essays/new/", unbuilt, name="assignment-new"),
    path("essays/assignments/<slug:assignment_slug>/edit/", unbuilt, name="assignment-edit"),
    path("essays/assignments/<slug:assignment_slug>/dates/", unbuilt, name="assignment-dates"),
    path("essays/<int:essay_id>/versions/", unbuilt, name="essay-versions"),
    path("write/<slug:assignment_slug>/", unbuilt, name="write"),
]
