import pytest
from django.contrib.auth.models import Group, Permission, User
from django.core.exceptions import ValidationError
from django.test import Client

from lms.models import Learner
from lms.people.accounts import reset_password
from lms.people.merging import merge
from tests.helpers import new_user, signed_in

PAGE = "/courses/german/people/learners/l1/"
NEW = {"username": "learner", "password": "a long phrase"}


def signs_in():
    return Client().login(**NEW)


def test_a_reset_shows_the_sign_in_and_ends_the_accounts_sessions(teacher, learner):
    own = signed_in(learner.user)
    proposed = teacher.get(f"{PAGE}password/").context["form"]["password"].value()
    reply = teacher.post(f"{PAGE}password/", NEW | {"password": proposed})
    assert f">{proposed}<" in reply.text
    assert ">learner<" in reply.text
    assert "no-store" in reply["Cache-Control"]
    assert own.get("/").status_code == 302
    assert Client().login(username="learner", password=proposed)


def test_a_learner_in_two_of_the_teachers_courses_can_be_reset(
    teacher, instructor, learner, other_course
):
    other_course.instructors.add(instructor)
    other_course.learners.create(external_id="l1", user=learner.user)
    teacher.post(f"{PAGE}password/", NEW)
    assert signs_in()


MORE_THAN_A_LEARNER = {
    "staff": lambda user, other: User.objects.filter(pk=user.pk).update(is_staff=True),
    "superuser": lambda user, other: User.objects.filter(pk=user.pk).update(is_superuser=True),
    "switched off": lambda user, other: User.objects.filter(pk=user.pk).update(is_active=False),
    "permission": lambda user, other: user.user_permissions.add(Permission.objects.first()),
    "auth group": lambda user, other: user.groups.add(Group.objects.create(name="Office")),
    "teaches": lambda user, other: other.instructors.add(user),
    "learns elsewhere": lambda user, other: other.learners.create(external_id="x", user=user),
    "left elsewhere": lambda user, other: other.learners.create(
        external_id="x", user=user, is_active=False
    ),
}


@pytest.mark.parametrize("become", MORE_THAN_A_LEARNER.values(), ids=MORE_THAN_A_LEARNER)
def test_an_account_that_has_become_more_is_left_to_staff(
    teacher, instructor, learner, other_course, become
):
    before = learner.user.password
    assert "Reset the password" in teacher.get(PAGE).text
    become(learner.user, other_course)
    reply = teacher.post(f"{PAGE}password/", NEW, follow=True)
    assert "school&#x27;s staff" in reply.text
    assert "Reset the password" not in reply.text
    with pytest.raises(ValidationError):
        reset_password(instructor, learner.user, NEW["password"])
    assert User.objects.get(username="learner").password == before


def test_an_account_in_no_course_is_nobodys_to_reset(instructor):
    with pytest.raises(ValidationError):
        reset_password(instructor, new_user("stranger"), NEW["password"])


def test_editing_or_merging_gains_the_teacher_no_account(
    teacher, instructor, learner, listed, other_course, staff
):
    teacher.post("/courses/german/people/learners/l2/", {"name": "Two", "user": staff.pk})
    assert not staff.enrolments.exists()
    other_course.learners.create(external_id="x", user=learner.user)
    assert merge(listed, learner, account=staff.pk).user == learner.user
    with pytest.raises(ValidationError):
        reset_password(instructor, learner.user, NEW["password"])


def test_a_weak_password_or_another_account_than_the_page_named_is_refused(teacher, learner):
    assert "too short" in teacher.post(f"{PAGE}password/", NEW | {"password": "abc"}).text
    for action in ("password/", "disconnect/"):
        assert "has changed" in teacher.post(PAGE + action, NEW | {"username": "earlier"}).text
    assert not signs_in()
    assert Learner.objects.get().user == learner.user


def test_a_disconnected_account_remains_but_leaves_the_course(teacher, learner):
    own = signed_in(learner.user)
    teacher.post(f"{PAGE}disconnect/", NEW)
    assert "You are not in any course" in own.get("/").text
    assert "has no account" in teacher.post(f"{PAGE}password/", NEW, follow=True).text
    assert not signs_in()


def test_anyone_changes_their_own_password_by_giving_the_present_one(db):
    user = new_user("learner", password="the old phrase")
    here, elsewhere = signed_in(user), signed_in(user)
    form = dict.fromkeys(["new_password1", "new_password2"], NEW["password"])
    assert here.post("/accounts/", form | {"old_password": "wrong"}).context["form"].errors
    here.post("/accounts/", form | {"old_password": "the old phrase"})
    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert signs_in()
