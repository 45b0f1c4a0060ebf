from django.urls import include, path

from lms.lti.apps import PARTS

urlpatterns = [path("", include(f"lms.lti.{part}.urls")) for part in PARTS]
