from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import URLPattern, URLResolver, include, path

from lms import views

in_course: list[URLPattern | URLResolver] = [
    path("", views.course, name="course"),
    path("learners/<str:learner_id>/", views.learner, name="learner"),
    path("", include("comprehension.urls")),
    path("", include("essays.urls")),
]

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.healthz),
    path("accounts/login/", auth.LoginView.as_view(), name="login"),
    path("accounts/logout/", auth.LogoutView.as_view(), name="logout"),
    path("courses/<slug:slug>/", include(in_course)),
    path("", include("lms.people.urls")),
    path("", include("lms.imports.urls")),
    path("", include("lms.lti.urls")),
    path("api/v1/", include("lms.api.urls")),
    path("admin/", admin.site.urls),
]
