from django.urls import path

from lms.unbuilt import unbuilt

urlpatterns = [
    path("texts/", unbuilt, name="texts"),
    path("texts/new/", unbuilt, name="text-new"),
    path("texts/<int:text_id>/", unbuilt, name="text"),
    path("texts/sentences/<int:sentence_id>/", unbuilt, name="sentence"),
]
