from django.urls import path

from lms.unbuilt import unbuilt

urlpatterns = [
    path("courses/<slug:slug>/people/roster/", unbuilt, name="roster-import"),
]
