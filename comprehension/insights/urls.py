from django.urls import path

from comprehension.insights import views

urlpatterns = [
    path("understanding/", views.understanding, name="understanding"),
    path("understanding/update/", views.update, name="understanding-update"),
    path("understanding/strategies/<slug:letter>/", views.strategy, name="strategy"),
    path("learners/<str:learner_id>/words/", views.words, name="learner-words"),
    path("learners/<str:learner_id>/history/", views.history, name="learner-history"),
]
