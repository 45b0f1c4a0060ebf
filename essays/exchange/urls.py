from django.urls import path

from lms.unbuilt import unbuilt

urlpatterns = [
    path("essays/assignments/<slug:assignment_slug>/files/", unbuilt, name="assignment-files"),
]
