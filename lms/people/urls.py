from django.urls import path

from lms.unbuilt import unbuilt

urlpatterns = [
    path("accounts/", unbuilt, name="account"),
    path("new-course/", unbuilt, name="course-new"),
    path("courses/<slug:slug>/learners/", unbuilt, name="learners"),
    path("courses/<slug:slug>/people/invitations/", unbuilt, name="invitations"),
    path("courses/<slug:slug>/people/learners/<str:learner_id>/", unbuilt, name="learner-edit"),
    path("courses/<slug:slug>/settings/", unbuilt, name="course-settings"),
]
