from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.test import Client
from django.utils import timezone

from lms.models import Learner
from lms.models.invitations import Invitation
from lms.people.invitations import invite_class, invite_personally
from lms.people.joining import join
from tests.helpers import new_user, signed_in

PEOPLE = "/courses/german/people/"


@pytest.fixture
def link(course, group):
    return invite_class(course, group, days=7, places=2)


@pytest.fixture
def personal(course, listed):
    invite_personally(course.learners.all(), days=7)
    return listed.invitations.get()


def sign_up(link, username="newcomer", client=None, **fields):
    form = {"name": "New Comer", "password1": "a long phrase", "password2": "a long phrase"}
    form |= {"username": username, **fields}
    return (client or Client()).post(link.get_absolute_url(), form, follow=True)


def test_a_visitor_makes_an_account_and_joins_the_links_group(teacher, group):
    teacher.post(f"{PEOPLE}invitations/", {"group": group.pk, "days": 7, "places": 30})
    link = Invitation.objects.get()
    assert timedelta(days=6.9) < link.expires_at - timezone.now() < timedelta(days=7)
    assert "Welcome to German 1" in sign_up(link).text
    joined = group.learners.get()
    joined.full_clean()
    assert (joined.name, joined.user.username) == ("New Comer", "newcomer")
    page = teacher.get(f"{PEOPLE}invitations/").text
    assert "1 of 30 joined" in page
    assert f"http://testserver/join/{link.token}/" in page


def test_a_link_needs_a_sensible_life_and_size(teacher, other_course):
    stray = other_course.groups.create(name="Stray")
    for bad in (
        {"days": 0},
        {"days": 10**9},
        {"places": 0},
        {"places": 10**30},
        {"group": stray.pk},
    ):
        reply = teacher.post(f"{PEOPLE}invitations/", {"days": 7, "places": 30} | bad)
        assert reply.context["form"].errors
    assert not Invitation.objects.exists()


def test_opening_a_link_joins_nobody_shows_no_classmate_and_leaks_no_token(link, listed):
    reply = signed_in(new_user("visitor")).get(f"/join/{link.token.upper()}/")
    assert "Join German 1" in reply.text
    assert listed.name not in reply.text
    assert reply["Referrer-Policy"] == "strict-origin"
    assert "no-store" in reply["Cache-Control"]
    assert Learner.objects.count() == 1


def test_joining_twice_changes_nothing_even_by_another_groups_link(link, course, group):
    user = new_user("visitor")
    other = invite_class(course, course.groups.create(name="Friday"), days=1, places=5)
    for each in (link, link, other):
        assert signed_in(user).post(each.get_absolute_url(), {"name": "Visitor"}).url == "/"
    assert list(join(other, user, "Again").groups.all()) == [group]
    assert [each.joined for each in Invitation.objects.order_by("pk")] == [1, 0]


def test_a_class_link_never_claims_a_listed_learner(link, listed):
    sign_up(link, listed.email, name=listed.name, email=listed.email, external_id="l2")
    assert Learner.objects.get(pk=listed.pk).user is None
    assert Learner.objects.exclude(pk=listed.pk).get().email == ""


def test_a_weak_password_or_a_taken_name_makes_no_account(link, learner):
    assert "too common" in sign_up(link, password1="password", password2="password").text
    assert "user name is taken" in sign_up(link, "LEARNER").text
    assert sign_up(link, name="a\0").context["details"].errors
    with pytest.raises(ValidationError, match="just taken"):
        join(link, User(username="learner"), "Late")
    assert (User.objects.count(), Learner.objects.count()) == (1, 1)


def test_someone_who_was_removed_cannot_let_themselves_back_in(link, learner):
    Learner.objects.update(is_active=False)
    reply = signed_in(learner.user).post(link.get_absolute_url(), {"name": "Back"})
    assert "Only your teacher can put you back" in reply.text
    with pytest.raises(ValidationError):
        join(link, learner.user, "Back")
    assert not Learner.objects.filter(is_active=True).exists()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"expires_at": timezone.now()}, "has expired"),
        ({"revoked_at": timezone.now()}, "has been withdrawn"),
        ({"joined": 2}, "have been taken"),
    ],
)
def test_a_closed_link_says_why_even_if_it_closed_a_moment_ago(link, change, reason):
    Invitation.objects.update(**change)
    reply = sign_up(link)
    assert (reply.status_code, reason in reply.text, "German" in reply.text) == (410, True, False)
    with pytest.raises(ValidationError, match=reason):
        join(link, User(username="late"), "Late")
    assert not User.objects.exists()


def test_an_unknown_link_is_answered_politely(db):
    reply = Client().get("/join/abcde/")
    assert (reply.status_code, "ask your teacher" in reply.text) == (404, True)


def test_revoking_keeps_those_who_joined(teacher, link):
    sign_up(link)
    assert "Revoked" in teacher.post(f"{PEOPLE}invitations/{link.pk}/revoke/", follow=True).text
    assert sign_up(link, "second").status_code == 410
    assert Learner.objects.filter(is_active=True).count() == 1


def test_a_personal_link_gives_exactly_its_learner_an_account_once(personal):
    owner = Client()
    sign_up(personal, client=owner, name="Someone Else")
    assert Learner.objects.values_list("name", "user__username").get() == (
        "Learner Two",
        "newcomer",
    )
    assert "has been used" in sign_up(personal, "second").text
    assert owner.get(personal.get_absolute_url()).url == "/"


def test_a_personal_link_takes_an_existing_account(personal, listed):
    user = new_user("visitor")
    signed_in(user).post(personal.get_absolute_url())
    assert user.enrolments.get() == listed


def test_a_classmate_or_the_teacher_does_not_use_up_a_personal_link(personal, teacher, learner):
    for client in (teacher, signed_in(learner.user)):
        assert client.post(personal.get_absolute_url()).status_code == 403
    assert Invitation.objects.open().get() == personal


def test_a_personal_link_does_not_work_for_someone_who_has_left(personal):
    Learner.objects.update(is_active=False)
    assert sign_up(personal).status_code == 410


def test_a_personal_link_stays_dead_after_an_account_came_and_went(personal, teacher):
    Learner.objects.update(user=new_user("by-staff"))
    assert sign_up(personal).status_code == 410
    teacher.post(f"{PEOPLE}learners/l2/disconnect/", {"username": "by-staff"})
    assert Learner.objects.get().user is None
    assert sign_up(personal).status_code == 410


def test_a_groups_links_are_made_once_printed_and_revoked(teacher, course, group, learner, listed):
    robot = course.learners.create(external_id="robot", is_simulated=True)
    gone = course.learners.create(external_id="gone", is_active=False)
    course.learners.create(external_id="elsewhere")
    group.learners.add(learner, listed, robot, gone)
    url, sheet = (f"{PEOPLE}personal-links/{page}?group={group.pk}" for page in ("", "sheet/"))
    for _ in range(2):
        teacher.post(url, {"days": 7})
    link = Invitation.objects.get()
    assert link.learner == listed
    assert link.token in teacher.get(sheet).text

    teacher.post(url, {"revoke": ""})
    assert "/join/" not in teacher.get(sheet).text
    teacher.post(f"{PEOPLE}learners/l2/link/")
    assert sign_up(link).status_code == 410
    assert sign_up(Invitation.objects.open().get()).status_code == 200
