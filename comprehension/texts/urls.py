from django.urls import path

from comprehension.texts import sentence_views, views

urlpatterns = [
    path("texts/", views.texts, name="texts"),
    path("texts/new/", views.new, name="text-new"),
    path("texts/<int:text_id>/", views.text, name="text"),
    path("texts/<int:text_id>/change/", views.change, name="text-change"),
    path("texts/sentences/<int:sentence_id>/", sentence_views.sentence, name="sentence"),
    path(
        "texts/sentences/<int:sentence_id>/change/", sentence_views.change, name="sentence-change"
    ),
]
