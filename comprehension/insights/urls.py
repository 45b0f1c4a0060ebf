from django.urls import path

from lms.unbuilt import unbuilt

urlpatterns = [
    path("understanding/", unbuilt, name="understanding"),
]
