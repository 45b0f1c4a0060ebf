from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from lms.api import courses, groups, jobs, learners, terms, training

in_course: list[URLPattern | URLResolver] = [
    path("", courses.CourseDetail.as_view()),
    path("terms/", terms.NewTerm.as_view()),
    path("learners/", learners.LearnerList.as_view()),
    path("learners/<str:id>/", learners.LearnerDetail.as_view()),
    path("enrolments/", learners.Enrolments.as_view()),
    path("groups/", groups.GroupList.as_view()),
    path("groups/<int:id>/", groups.GroupDetail.as_view()),
    path("jobs/", jobs.JobList.as_view()),
    path("jobs/<int:id>/", jobs.JobDetail.as_view()),
    path("model/", include(training.paths_for("comprehension"))),
    path("scales/<slug:scale>/model/", include(training.paths_for("essays"))),
    path("", include("lms.personal_data.api")),
    path("", include("comprehension.api.urls")),
    path("", include("essays.api.urls")),
]

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", SpectacularSwaggerView.as_view(url_name="api-schema"), name="api-docs"),
    path("courses/", courses.CourseList.as_view()),
    path("courses/<slug:slug>/", include(in_course)),
]
