from django.contrib.auth.models import Permission

from essays.marking.marks import set_mark
from essays.marking.releasing import withdraw
from essays.writing.reassigning import reassign
from lms.cohorts import Cohort
from lms.models.acts import Act
from lms.people.accounts import reset_password
from lms.personal_data.erasure import erase
from tests.helpers import new_user, signed_in

LOG = "/admin/lms/act/"


def entries():
    return list(Act.objects.order_by("pk").values_list("kind", "actor", "marks"))


def test_it_says_who_did_what_to_a_mark(api, course, busy, assignment, instructor):
    essay = busy("wombat").essays.get()
    set_mark(essay, 13, instructor)  # No change.
    set_mark(essay, 15, api.key)
    withdraw(Cohort(course), assignment, [str(essay.pk)], instructor)
    set_mark(essay, None, None)
    assert entries() == [
        ("mark", "instructor", "no mark → 13"),
        ("release", "instructor", "13"),
        ("mark", f"API key “LMS” ({api.key.prefix})", "13 → 15"),
        ("withdrawal", "instructor", "13"),
        ("mark", "A command", "15 → no mark"),
    ]
    assert set(Act.objects.values_list("learner", "course", "about")) == {
        (essay.learner_id, "german", "A journey")
    }


def test_a_reassignment_is_a_withdrawal_from_whoever_had_the_essay(busy, learner, instructor):
    first = busy("wombat")
    reassign(first.essays.get(), learner, instructor)
    assert Act.objects.get(kind=Act.Kind.WITHDRAWAL).learner == first


def test_marks_that_go_with_their_assignment_are_in_it(busy, assignment, staff):
    busy("wombat")
    signed_in(staff).post(f"/admin/essays/assignment/{assignment.pk}/delete/", {"post": "yes"})
    assert entries()[2:] == [("withdrawal", "staff", "13"), ("mark", "staff", "13 → no mark")]


def test_password_resets_by_teachers_and_by_staff_are_in_it(learner, instructor, staff):
    reset_password(instructor, learner.user, "a long new secret")
    secret = {"password1": "another long secret", "password2": "another long secret"}
    signed_in(staff).post(f"/admin/auth/user/{learner.user_id}/password/", secret)
    assert entries() == [("password reset", "instructor", ""), ("password reset", "staff", "")]
    assert {act.account for act in Act.objects.all()} == {learner.user}


def test_after_an_erasure_the_acts_stay_without_the_name_or_the_marks(api, busy, staff):
    learner = busy("wombat")
    api.get("/api/v1/courses/german/learners/sub-wombat/export/")
    assert "Ada wombat" in signed_in(staff).get(LOG).text
    erase(learner, staff)
    assert [kind for kind, _, marks in entries() if not marks] == [
        "mark",
        "release",
        "export",
        "erasure",
    ]
    assert "wombat" not in signed_in(staff).get(LOG).text


def test_it_takes_a_permission_to_read_and_nobody_can_alter_it(staff):
    Act.objects.record(Act.Kind.EXPORT, staff)
    entry, admin = f"{LOG}{Act.objects.get().pk}", signed_in(staff)
    assert admin.get(f"{entry}/change/").status_code == 200
    for page in (f"{entry}/change/", f"{entry}/delete/", f"{LOG}add/"):
        assert admin.post(page, {"post": "yes"}).status_code == 403
    clerk = new_user("clerk", is_staff=True)
    assert signed_in(clerk).get(LOG).status_code == 403
    clerk.user_permissions.add(Permission.objects.get(codename="view_act"))
    assert signed_in(clerk).get(LOG).status_code == 200
