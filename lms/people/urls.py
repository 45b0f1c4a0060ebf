from django.urls import URLPattern, URLResolver, include, path

from lms.people.views import (
    accounts,
    courses,
    groups,
    invitations,
    joining,
    learners,
    merging,
    terms,
)

one_learner = [
    path("", learners.edit, name="learner-edit"),
    path("password/", accounts.reset, name="learner-password"),
    path("disconnect/", accounts.disconnect, name="learner-disconnect"),
    path("link/", invitations.for_learner, name="learner-link"),
    path("merge/", merging.merge, name="learner-merge"),
]

people: list[URLPattern | URLResolver] = [
    path("new-learner/", learners.add, name="learner-new"),
    path("learners/<str:learner_id>/", include(one_learner)),
    path("groups/", groups.groups, name="groups"),
    path("groups/<int:group_id>/", groups.rename, name="group-rename"),
    path("groups/<int:group_id>/delete/", groups.delete, name="group-delete"),
    path("invitations/", invitations.class_links, name="invitations"),
    path("invitations/<int:link_id>/revoke/", invitations.revoke, name="invitation-revoke"),
    path("personal-links/", invitations.personal, name="personal-links"),
    path("personal-links/sheet/", invitations.sheet, name="personal-links-sheet"),
]

urlpatterns = [
    path("accounts/", accounts.own, name="account"),
    path("join/<slug:token>/", joining.join, name="join"),
    path("new-course/", courses.new, name="course-new"),
    path("courses/<slug:slug>/learners/", learners.class_list, name="learners"),
    path("courses/<slug:slug>/people/", include(people)),
    path("courses/<slug:slug>/settings/", courses.settings, name="course-settings"),
    path("courses/<slug:slug>/settings/new-term/", terms.new_term, name="new-term"),
]
