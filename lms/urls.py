from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import RedirectView

from lms import views
from lms.signing_in import views as signing_in

admin.autodiscover()

handler500 = "lms.health.outages.server_error"

in_course: list[URLPattern | URLResolver] = [
    path("", views.course, name="course"),
    path("learners/<str:learner_id>/", views.learner, name="learner"),
    path("", include("comprehension.urls")),
    path("", include("essays.urls")),
]

urlpatterns = [
    path("", views.home, name="home"),
    path("accounts/login/", signing_in.to_site, name="login"),
    path("accounts/logout/", auth.LogoutView.as_view(), name="logout"),
    path("courses/<slug:slug>/", include(in_course)),
    path("", include("lms.people.urls")),
    path("", include("lms.imports.urls")),
    path("", include("lms.lti.urls")),
    path("api/v1/", include("lms.api.urls")),
    # These two come before the admin's own, which are not throttled.
    path("admin/login/", signing_in.to_admin),
    path(
        "admin/password_change/",
        admin.site.admin_view(RedirectView.as_view(pattern_name="account")),
    ),
    path("admin/", admin.site.urls),
]
