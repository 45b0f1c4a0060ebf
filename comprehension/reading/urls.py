from django.urls import path

from comprehension.reading import views

urlpatterns = [
    path("read/<int:text_id>/", views.read, name="read"),
    path("readings/<int:reading_id>/", views.click_or_finish, name="reading"),
    path("texts/<int:text_id>/difficulty/", views.difficulty, name="text-difficulty"),
    path("texts/<int:text_id>/preview/", views.preview, name="text-preview"),
]
