from django.urls import path

from lms.lti.platforms import views

urlpatterns = [
    path("lti/keys/", views.key_set, name="lti-keys"),
]
