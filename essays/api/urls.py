from django.urls import path

from essays.api import views

urlpatterns = [
    path("scales/", views.ScaleList.as_view()),
    path("assignments/", views.AssignmentList.as_view()),
    path("assignments/<slug:assignment>/", views.AssignmentDetail.as_view()),
    path("assignments/<slug:assignment>/ranking/", views.Ranking.as_view()),
    path("essays/", views.EssayList.as_view()),
    path("essays/<int:id>/", views.EssayDetail.as_view()),
    path("essays/<int:id>/mark/", views.EssayMark.as_view()),
]
