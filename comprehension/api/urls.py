from django.urls import path

from comprehension.api import (
    clusters,
    difficulty,
    exchange,
    hits,
    predictions,
    reading,
    sentences,
    submissions,
    texts,
    vocabulary,
)

urlpatterns = [
    path("texts/", texts.TextList.as_view()),
    path("texts/<int:id>/", texts.TextDetail.as_view()),
    path("texts/<int:id>/publish/", texts.Publishing.as_view()),
    path("texts/<int:id>/withdraw/", texts.Withdrawal.as_view()),
    path("texts/<int:id>/link/", texts.Linking.as_view()),
    path("texts/<int:id>/difficulty/", difficulty.Difficulty.as_view()),
    path("sentences/", sentences.SentenceList.as_view()),
    path("sentences/<int:id>/", sentences.SentenceDetail.as_view()),
    path("hits/", hits.HitList.as_view()),
    path("hits/<int:id>/", hits.HitDetail.as_view()),
    path("submissions/", submissions.SubmissionList.as_view()),
    path("submissions/<int:id>/", submissions.SubmissionDetail.as_view()),
    path("submissions/export/", exchange.Export.as_view()),
    path("submissions/import/", exchange.Import.as_view()),
    path("readings/", reading.ReadingList.as_view()),
    path("readings/<int:id>/words/", reading.AskedWords.as_view()),
    path("readings/<int:id>/finish/", reading.Finishing.as_view()),
    path("learners/<str:id>/predictions/", predictions.Predictions.as_view()),
    path("learners/<str:id>/texts/<int:text_id>/", reading.MixedPage.as_view()),
    path("learners/<str:id>/vocabulary/", vocabulary.Vocabulary.as_view()),
    path("clusters/", clusters.Clusters.as_view()),
]
