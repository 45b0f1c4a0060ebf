from django.urls import include, path

from lms.lti.grades import views

one_column = [
    path("", views.column, name="lti-column"),
    path("resend/", views.resend, name="lti-resend"),
    path("resend/<int:grade_id>/", views.resend, name="lti-resend-one"),
    path("links/<int:link_id>/use/", views.use_link, name="lti-use-link"),
]

urlpatterns = [
    path("courses/<slug:slug>/lms/", views.overview, name="lti-grades"),
    path("courses/<slug:slug>/lms/grades/<int:column_id>/", include(one_column)),
]
