from django.urls import path

from comprehension.api import views

urlpatterns = [
    path("sentences/", views.SentenceList.as_view()),
    path("hits/", views.HitList.as_view()),
    path("hits/<int:id>/", views.HitDetail.as_view()),
    path("submissions/", views.SubmissionList.as_view()),
    path("learners/<str:id>/predictions/", views.Predictions.as_view()),
    path("clusters/", views.Clusters.as_view()),
]
