from django.urls import path

from lms.imports import views

urlpatterns = [
    path("courses/<slug:slug>/people/roster/", views.roster, name="roster-import"),
    path(
        "courses/<slug:slug>/people/roster/<int:upload_id>/",
        views.roster_preview,
        name="roster-preview",
    ),
]
