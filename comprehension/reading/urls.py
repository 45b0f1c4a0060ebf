from django.urls import path

from lms.unbuilt import unbuilt

urlpatterns = [
    path("read/<int:text_id>/", unbuilt, name="read"),
    path("texts/<int:text_id>/difficulty/", unbuilt, name="text-difficulty"),
]
