from django.urls import include, path

from lms.lti.linking import picking, views

in_course = [
    path("set-up/", views.set_up, name="lti-set-up"),
    path("pickers/<int:picker_id>/", picking.picker, name="lti-picker"),
    path("links/<int:link_id>/activity/", views.link, name="lti-link"),
    path("links/<int:link_id>/open/", views.closed, name="lti-closed"),
]

urlpatterns = [path("courses/<slug:slug>/lms/", include(in_course))]
