from django.urls import path

from lms.lti.launching import views

urlpatterns = [
    path("lti/login/", views.login, name="lti-login"),
    path("lti/launch/", views.launch, name="lti-launch"),
    path("lti/launch/finish/", views.finish, name="lti-finish"),
]
