from django.urls import path

from comprehension.game import views

urlpatterns = [
    path("play/", views.start, name="play"),
    path("play/<int:hit_id>/", views.hit, name="hit"),
    path("play/<int:hit_id>/report/", views.report, name="report-translation"),
]
