from django.urls import path

from essays.exchange import views

_FILES = "essays/assignments/<slug:assignment_slug>/files/"

urlpatterns = [
    path(_FILES, views.files, name="assignment-files"),
    path(f"{_FILES}<int:upload_id>/", views.preview, name="assignment-preview"),
]
