from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from lms.api import terms, views

in_course: list[URLPattern | URLResolver] = [
    path("", views.CourseDetail.as_view()),
    path("learners/", views.LearnerList.as_view()),
    path("learners/<str:id>/", views.LearnerDetail.as_view()),
    path("terms/", terms.NewTerm.as_view()),
    path("", include("lms.personal_data.api")),
    path("", include("comprehension.api.urls")),
    path("", include("essays.api.urls")),
]

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", SpectacularSwaggerView.as_view(url_name="api-schema"), name="api-docs"),
    path("courses/", views.CourseList.as_view()),
    path("courses/<slug:slug>/", include(in_course)),
]
