from django.urls import path

from lms.lti.platforms import views

urlpatterns = [
    path("lti/keys/", views.key_set, name="lti-keys"),
    path("lti/canvas.json", views.canvas_json, name="lti-canvas"),
    path("lti/register/", views.register, name="lti-register"),
    path("courses/<slug:slug>/lms/roster/", views.sync_roster, name="lti-roster"),
]
