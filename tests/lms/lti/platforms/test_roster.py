from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from lms import jobs, registry
from lms.lti.models.launches import Membership, Person
from lms.lti.models.platforms import Deployment, Platform
from lms.lti.platforms import roster, roster_pages
from lms.lti.platforms.registration import ROSTER_JOB
from lms.models import Course, Job
from lms.personal_data.erasure import erase
from tests.helpers import signed_in, work
from tests.lms.lti.browsing import launched
from tests.lms.lti.wire import Answer

BUTTON = "/courses/german/lms/roster/"


@pytest.fixture
def sync(context):
    def run():
        job = roster.sync_now(context, by=None)
        work()
        return Job.objects.get(pk=job.pk)

    return run


@pytest.fixture
def trio(lms, sync):
    """Three learners in pages of two, already synced."""
    lms.page_size = 2
    for subject in ("ada", "ben", "cem"):
        lms.enrol(subject, name=subject.title())
    sync()
    lms.requests.clear()


def in_class(course):
    return sorted(course.learners.filter(is_active=True).values_list("external_id", flat=True))


def queued():
    return Job.objects.filter(kind=ROSTER_JOB, state="queued").count()


def test_a_thousand_members_come_in_pages_of_fifty(lms, course, sync):
    lms.flavour = "canvas"
    for number in range(1000):
        lms.enrol(f"user-{number}", name=f"Learner {number}")
    with CaptureQueriesContext(connection) as queries:
        assert sync().result == {"learners": 1000, "instructors": 0, "absent": 0}
    assert len(in_class(course)) == 1000
    assert (len(lms.seen("/members")), len(lms.seen("/token"))) == (20, 1)
    assert len(queries) < 150


def test_no_status_means_active(lms, course, sync):
    lms.enrol("plain")
    lms.enrol(42, status=None, name=None, email=None)
    for status in ("Active", "Inactive", "Deleted"):
        lms.enrol(status.lower(), status=status)
    lms.enrol("parent", "Mentor")
    lms.members["context-1"].append({"user_id": "plain", "status": "Inactive"})
    sync()
    assert in_class(course) == ["42", "active", "plain"]


def test_moodles_non_editing_teacher_teaches_though_listed_as_a_learner(lms, course, sync):
    Platform.objects.update(product="moodle")
    lms.enrol("tutor", "TeachingAssistant")
    sync()
    tutor = launched(lms, "tutor", "Instructor")
    assert sync().result["learners"] == 0
    assert (tutor.get("/courses/german/learners/").status_code, in_class(course)) == (200, [])

    # The roster would read the same if they had been made a student.
    Membership.objects.update(launched_at=F("launched_at") - timedelta(hours=13))
    for _ in range(2):
        sync()
        assert (tutor.get("/courses/german/learners/").status_code, in_class(course)) == (404, [])
    launched(lms, "tutor", "Learner")
    sync()
    assert in_class(course) == ["tutor"]


def test_a_roster_address_typed_into_moodle_reads_no_other_course(lms, context, course, sync):
    Platform.objects.update(product="moodle")
    lms.enrol("stranger", context="another-course")
    context.roster_url = lms.roster_url("another-course")
    context.save()
    assert (sync().state, in_class(course)) == ("failed", [])


def test_absentees_leave_and_can_come_back(lms, course, trio, sync):
    lms.unenrol("ben")
    assert sync().result["absent"] == 1
    assert (in_class(course), course.learners.count()) == (["ada", "cem"], 3)
    lms.enrol("ben")
    sync()
    assert course.learners.get(external_id="ben", is_active=True).name == "Ben"


def test_nobody_leaves_after_an_incomplete_read(lms, course, trio, sync):
    lms.members["context-1"][0] = {"user_id": "new", "roles": ["Learner"]}
    lms.fail(path="/members", after=1)
    assert "status 503" in sync().error
    assert in_class(course) == ["ada", "ben", "cem", "new"]


@pytest.mark.parametrize(
    "body",
    [
        b"<html>Back soon</html>",
        {"members": None},
        {"members": []},
        {"members": [{"user_id": "ada", "roles": ["Learner"]}, {"name": "Ben"}, None]},
        {"members": [{"user_id": "ada", "roles": "Learner"}]},
    ],
)
def test_nobody_leaves_because_of_a_list_that_makes_no_sense(lms, course, trio, sync, body):
    lms.fail(200, path="/members", body=body)
    assert "Nobody was taken out" in sync().error
    assert in_class(course) == ["ada", "ben", "cem"]


def test_the_next_page_must_be_on_the_same_host(lms, platform, trio, sync, new_lms):
    other = new_lms()
    Platform.objects.update(other_hosts=other.url)
    link = {"Link": f'<{other.roster_url()}>; rel="next"'}
    lms.fail(200, path="/members", body={"members": []}, headers=link)
    assert "another host" in sync().error
    assert other.requests == []


@pytest.mark.parametrize(("step", "reads"), [(0, 2), (1, 5)])
def test_loops_and_endless_pages_are_bounded(lms, course, trio, sync, monkeypatch, step, reads):
    monkeypatch.setattr(roster_pages, "MOST_PAGES", 5)

    def another_page(request):
        link = f"<?page={step * len(lms.requests)}>; rel=next"
        return Answer(body={"members": []}, headers={"Link": link})

    lms.interfere(another_page, path="/members")
    assert "do not come to an end" in sync().error
    assert (len(lms.seen("/members")), len(in_class(course))) == (reads, 3)


def test_only_people_who_came_from_the_lms_are_taken_out(lms, course, instructor, learner, sync):
    lms.enrol("ada")
    lms.enrol("teacher", "Instructor")
    sync()
    assert course.instructors.count() == 2
    lms.unenrol("teacher")
    sync()
    assert list(course.instructors.all()) == [instructor]
    assert in_class(course) == ["ada", "l1"]


def test_an_erased_learners_work_does_not_come_back(lms, course, assignment, trio, sync):
    erased = list(course.learners.filter(external_id__in=["ada", "ben"]))
    for learner in erased:
        assignment.essays.create(learner=learner, text="Words of my own.")
        erase(learner, by=None)
    lms.unenrol("ben")
    assert sync().state == "succeeded"
    assert sorted(course.learners.values_list("external_id", flat=True)) == ["ada", "cem"]
    assert not assignment.essays.exists()
    assert not Person.objects.filter(subject="ben").exists()


def test_a_teachers_launch_brings_the_class(lms, platform):
    lms.enrol("ada")
    launched(lms, "teacher", "Instructor")
    work()
    assert in_class(Course.objects.get()) == ["ada"]


def test_with_no_roster_a_learner_is_enrolled_at_first_launch(lms, platform):
    launched(lms, "teacher", "Instructor", services=False)
    launched(lms, "ada", services=False)
    assert (in_class(Course.objects.get()), queued()) == (["ada"], 0)


def test_a_read_is_dropped_if_the_lms_is_switched_off_meanwhile(lms, course, context):
    lms.enrol("ada")
    store = roster.sync(roster.sync_now(context, by=None), lambda *progress: None)
    Platform.objects.update(is_enabled=False)
    assert isinstance(store(), jobs.Undone)
    assert in_class(course) == []


def test_launches_in_a_row_ask_for_one_sync(lms, context):
    lms.enrol("ada")
    for _ in range(3):
        roster.request_sync(context)
        work()
    assert len(lms.seen("/members")) == 1
    Job.objects.update(finished_at=F("finished_at") - roster.AFTER_A_LAUNCH)
    roster.request_sync(context)
    assert queued() == 1


@pytest.mark.parametrize(("status", "hours"), [(None, 24), (403, 24), (503, 1)])
def test_a_sync_comes_daily_and_sooner_after_an_outage(lms, context, status, hours, monkeypatch):
    lms.enrol("ada")
    if status:
        lms.fail(status)
    registry.call(registry.Hook.SWEEP)
    work()
    start = timezone.now()
    for minutes, expected in ((-1, 0), (1, 1)):
        later = start + timedelta(hours=hours, minutes=minutes)
        monkeypatch.setattr(timezone, "now", lambda later=later: later)
        roster.sweep()
        assert queued() == expected


def test_an_lms_that_asks_for_a_pause_gets_it(lms, context, sync):
    lms.fail(429, headers={"Retry-After": "36000"})
    sync()
    Job.objects.update(finished_at=F("finished_at") - timedelta(hours=2))
    roster.sweep()
    roster.request_sync(context)
    assert queued() == 0


@pytest.mark.parametrize("switched_off", [Platform, Deployment])
def test_a_connection_that_is_off_is_not_synced(context, switched_off):
    switched_off.objects.update(is_enabled=False)
    roster.sweep()
    roster.request_sync(context)
    assert queued() == 0


def test_an_archived_term_is_not_synced(context):
    Course.objects.update(archived_at=timezone.now())
    roster.sweep()
    assert queued() == 0


def test_a_teacher_updates_the_list_with_a_button(lms, context, instructor, outsider, learner):
    lms.enrol("ada")
    for user in (outsider, learner.user):
        assert signed_in(user).post(BUTTON).status_code == 404
    teacher = signed_in(instructor)
    assert "waiting to start" in teacher.post(BUTTON, follow=True).text
    work()
    assert "listed 1 learner and 0 teachers" in teacher.get("/courses/german/lms/").text


def test_an_lms_with_its_roster_off_is_explained(context, instructor):
    context.roster_url = ""
    context.save()
    page = signed_in(instructor).post(BUTTON, follow=True)
    assert "each learner joins when they first open" in page.text
    assert queued() == 0
