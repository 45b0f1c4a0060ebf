from django.urls import include, path

from essays.api.views import assignments, dates, essays, rankings, releases, scales

in_assignment = [
    path("", assignments.AssignmentDetail.as_view()),
    path("group-dates/", dates.GroupDatesList.as_view()),
    path("group-dates/<int:group>/", dates.GroupDatesDetail.as_view()),
    path("extensions/", dates.ExtensionList.as_view()),
    path("extensions/<str:learner>/", dates.ExtensionDetail.as_view()),
    path("ranking/", rankings.Ranking.as_view()),
    path("outcomes/", releases.OutcomeList.as_view()),
    path("release/", releases.Releasing.as_view()),
    path("withdraw/", releases.Withdrawing.as_view()),
]

urlpatterns = [
    path("scales/", scales.ScaleList.as_view()),
    path("scales/<slug:scale>/", scales.ScaleDetail.as_view()),
    path("assignments/", assignments.AssignmentList.as_view()),
    path("assignments/<slug:assignment>/", include(in_assignment)),
    path("essays/", essays.EssayList.as_view()),
    path("essays/<int:id>/", essays.EssayDetail.as_view()),
    path("essays/<int:id>/mark/", essays.EssayMark.as_view()),
    path("essays/<int:id>/versions/", essays.EssayVersions.as_view()),
    path("releases/", releases.ReleaseList.as_view()),
]
