"""Who someone is, and what their course roles let them do."""

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from lms.lti.launching.identities import learner_id
from lms.lti.launching.members import Member, admit, dismiss_absent
from lms.lti.launching.roles import Role, role_of
from lms.lti.models.launches import Context, FailedLaunch, Membership, Person
from lms.models import Course, Job, Learner
from lms.people.merging import merge
from tests.helpers import new_user, signed_in, work
from tests.lms.lti.browsing import launch, launched
from tests.lms.lti.connecting import connect
from tests.lms.lti.strict_lms import MEMBERSHIP

LIS = "http://purl.imsglobal.org/vocab/lis/v2/"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
DASHBOARD = "/courses/german/learners/"


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (["membership#Instructor"], Role.INSTRUCTOR),
        (["membership#Instructor", "membership#Learner"], Role.INSTRUCTOR),
        (["membership/Instructor#TeachingAssistant"], Role.INSTRUCTOR),
        (["membership/Instructor#TeachingAssistant", "membership#Learner"], Role.LEARNER),
        (["membership/Learner#Instructor"], Role.LEARNER),
        (["institution/person#Instructor", "membership#Learner"], Role.LEARNER),
        (["institution/person#Administrator", "system/person#SysAdmin"], Role.NONE),
        (["institution/person#Learner"], Role.NONE),
        (["membership#Mentor"], Role.NONE),
        (["membership#ContentDeveloper"], Role.NONE),
        ([], Role.NONE),
    ],
)
def test_rights_come_from_course_roles_only(roles, role):
    assert role_of(LIS + each for each in roles) == role


def test_short_forms_are_course_roles():
    given = ["Instructor", "urn:lti:role:ims/lis/Learner", "urn:lti:instrole:ims/lis/Instructor"]
    assert [role_of([each]) for each in given] == [Role.INSTRUCTOR, Role.LEARNER, Role.NONE]


@pytest.mark.parametrize("role", ["Learner", "Mentor"])
def test_a_demoted_instructor_loses_their_rights_in_every_session(client, lms, context, role):
    earlier = launched(lms, "ada", "Instructor")
    assert earlier.get(DASHBOARD).status_code == 200
    launch(client, lms, "ada", role)
    assert earlier.get(DASHBOARD).status_code == 404


def test_a_teacher_who_switched_to_the_learners_role_leaves_the_class_again(lms, context, course):
    launched(lms, "ada", "Learner")
    launched(lms, "ada", "Instructor")
    assert not course.learners.get().is_active


def test_an_observer_is_told_why_and_nothing_is_made_for_them(client, lms, platform):
    assert "teachers and learners" in launch(client, lms, "parent", "Mentor").text
    assert "membership#Mentor" in FailedLaunch.objects.get().cause
    assert (User.objects.count(), Course.objects.count()) == (0, 0)


def test_the_student_view_is_a_test_student(lms, context, course):
    launched(lms, "view", [f"{MEMBERSHIP}Learner", TEST_USER])
    assert course.learners.get().is_trial


def test_a_learner_cannot_add_activities(client, lms, context):
    assert "Only a teacher" in launch(client, lms, deep_linking={}).text


def test_people_are_kept_by_registration_and_subject_and_never_by_email(lms, new_lms, context):
    other = new_lms(client_id="other-school")
    other.issuer = lms.issuer
    connect(other)
    email = "ada@school.example"
    local = new_user("ada", email=email)
    from_file = context.course.learners.create(external_id="s1", email=email)
    for school, subject in [(lms, "1"), (lms, "1"), (lms, "2"), (other, "1")]:
        launched(school, subject, email=email)
    from_file.refresh_from_db()
    assert (Person.objects.exclude(user=local).count(), from_file.user) == (3, None)
    assert Context.objects.filter(external_id="context-1").count() == 2


def test_a_missing_name_gets_a_pseudonym_and_never_blanks_a_stored_one(lms, context, course):
    def stored():
        return course.learners.values_list("name", "email").get()

    launched(lms, name=None, email=None)
    assert stored()[0].startswith("Learner ")
    launched(lms, given_name="Ada", family_name="Example", email="ada@school.example")
    client = launched(lms, name="", email="not an address")
    assert stored() == ("Ada Example", "ada@school.example")
    assert '<span class="who">Ada Example</span>' in client.get("/").text


def test_a_course_that_is_sent_no_names_learns_none_from_another(lms, context, course):
    launched(lms, context="context-2", name="Ada Example")
    launched(lms)
    assert "Ada" not in course.learners.get().name


@given(st.text(min_size=1, max_size=255) | st.text("a/=2F", min_size=1))
def test_any_subject_gives_an_id_that_the_api_accepts(subject):
    Learner._meta.get_field("external_id").run_validators(learner_id(subject))


def test_the_api_knows_a_learner_by_their_subject(lms, context, api):
    for subject, known_as in {"auth0|7": "auth0|7", "a/b c": "lti:a=2Fb=20c"}.items():
        launched(lms, subject)
        assert api.get(f"/api/v1/courses/german/learners/{known_as}/").status_code == 200


@pytest.mark.parametrize(
    ("subject", "stored", "sent", "is_same"),
    [
        ("17", "", "", False),
        ("17", "", "Ada Example", False),
        ("9f1c-77ab", "", "", True),
        ("17", "Example, Ada", "Ada Example", True),
        ("17", "Ben Sample", "Ada Example", False),
        ("17", "Ben Sample", "", False),
        ("9f1c-77ab", "Ada Example", "", True),
    ],
)
def test_someone_enrolled_ahead_by_id_keeps_their_row(context, subject, stored, sent, is_same):
    ahead = context.course.learners.create(external_id=subject, name=stored)
    user = admit(context, [Member(subject, Role.LEARNER, sent)])[subject]
    assert user.enrolments.get().external_id == (subject if is_same else f"lti:{subject}")
    assert (user.enrolments.get() == ahead) == is_same


def test_a_merge_with_a_learner_from_a_file_holds_at_the_next_launch(lms, context, course):
    from_file = course.learners.create(external_id="s1", name="Ada Example")
    launched(lms, "17")
    merge(from_file, course.learners.get(external_id="17"))
    launched(lms, "17")
    assert course.learners.get(user__lti_person__subject="17") == course.learners.get() == from_file


def test_a_merge_keeps_the_lms_account(lms, context, course, learner, instructor):
    launched(lms, "17")
    teacher, page = signed_in(instructor), "/courses/german/people/learners/l1/merge/?with=17"
    assert "<td>No name (LMS account)</td>" in teacher.get(page).text
    assert teacher.post(page, {"account": learner.user_id}).status_code == 200
    assert teacher.post(page, {"account": Person.objects.get().user_id}).status_code == 302
    assert course.learners.get().user == Person.objects.get().user


def test_has_left_holds_unless_it_was_the_lms_that_said_so(client, lms, context, course):
    launched(lms, "ada")
    assert dismiss_absent(context, [], read_at=timezone.now()) == 1
    assert not course.learners.get().is_active
    launched(lms, "ada")
    assert course.learners.get().is_active

    course.learners.update(is_active=False)
    admit(context, [Member("ada", Role.LEARNER)], read_at=timezone.now())
    assert "no longer in this class" in launch(client, lms, "ada", follow=True).text
    assert not course.learners.get().is_active


def test_a_roster_does_not_undo_a_later_launch(lms, context, course):
    launched(lms, "manager", "Instructor")
    launched(lms, "view", ["Learner", TEST_USER])
    began = timezone.now()
    launched(lms, "newcomer")
    launched(lms, "demoted")
    admit(context, [Member("demoted", Role.INSTRUCTOR)], read_at=began)
    assert dismiss_absent(context, ["demoted"], read_at=began) == 0
    assert course.instructors.get().lti_person.subject == "manager"


def test_a_thousand_members_are_admitted_in_bulk(context, course):
    members = [Member(f"s{n}", Role.LEARNER, f"Name {n}") for n in range(1000)]
    for _ in range(2):
        with CaptureQueriesContext(connection) as queries:
            admit(context, members, read_at=timezone.now())
        assert len(queries) < 80
    assert course.learners.exclude(user=None).count() == Membership.objects.count() == 1000


def test_a_teacher_cannot_give_an_lms_account_a_password_or_disconnect_it(lms, context, instructor):
    launched(lms, "17")
    teacher, user = signed_in(instructor), Person.objects.get().user
    form = {"username": user.username, "password": "a-long-password-1"}
    for action in ("password", "disconnect"):
        page = teacher.post(f"/courses/german/people/learners/17/{action}/", form, follow=True)
        assert "They come in through your LMS" in page.text
    assert not Learner.objects.get(user=user).user.has_usable_password()


def test_a_switched_off_account_stays_out(client, lms, context):
    launched(lms)
    User.objects.update(is_active=False)
    assert "account is switched off" in launch(client, lms).text


def test_a_teachers_launch_asks_for_the_roster(lms, context, course):
    lms.enrol("ada", "Instructor")
    lms.enrol("ben", name="Ben Sample")
    launched(lms, "ben")
    assert not Job.objects.exists()
    launched(lms, "ada", "Instructor")
    work()
    assert course.learners.get().name == "Ben Sample"


def test_service_urls_follow_the_latest_launch_that_had_them(lms, platform):
    launched(lms, "ada", "Instructor")
    launched(lms, "ada", "Instructor", services=False)
    context = Context.objects.get()
    assert (context.roster_url, context.line_items_url) == (lms.roster_url(), lms.gradebook.url())
    assert len(context.grade_scopes) == 4
