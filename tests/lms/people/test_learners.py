from datetime import timedelta

from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from essays.writing.handing_in import store_essay
from lms import registry
from lms.models import Learner
from lms.people.finding import likely_duplicates, matching
from lms.people.invitations import invite_class
from lms.registry import Column, Hook
from tests.helpers import signed_in

LIST = "/courses/german/learners/"
PEOPLE = "/courses/german/people/"


def names(client, **query):
    return [str(learner) for learner in client.get(LIST, query).context["page"]]


def enrol(course, *names, **fields):
    start = course.learners.count()
    return Learner.objects.bulk_create(
        Learner(course=course, external_id=f"e{number}", name=name, **fields)
        for number, name in enumerate(names, start)
    )


def initials(course, learners):
    return [Column("Initial", {learner.pk: f"<{learner.name[0]}>" for learner in learners})]


def test_an_empty_class_offers_the_ways_in(teacher):
    page = teacher.get(LIST).text
    assert "Nobody is in this class yet" in page
    assert f"{PEOPLE}roster/" in page
    assert f"{PEOPLE}invitations/" in page


def test_the_class_is_sorted_and_searched_beyond_ascii(teacher, course):
    enrol(course, "Zed Test", "Ärmel Straße", "bo Test", "Дарья Тест")
    assert names(teacher) == ["Ärmel Straße", "bo Test", "Zed Test", "Дарья Тест"]
    assert names(teacher, q="STRASSE ärm") == names(teacher, q="armel") == ["Ärmel Straße"]
    assert names(teacher, q="дАРЬЯ") == ["Дарья Тест"]
    assert names(teacher, q="%") == names(teacher, q="a\0") == []


def test_the_class_is_paged_and_other_apps_add_columns(teacher, course, monkeypatch):
    enrol(course, *(f"A {number}" for number in range(50)), "Zed")
    monkeypatch.setitem(registry._HOOKS, Hook.CLASS_COLUMNS, [f"{__name__}.initials"])
    page = teacher.get(LIST, {"page": 2})
    assert list(page.context["columns"][0].by_learner.values()) == ["<Z>"]
    assert "&lt;Z&gt;" in page.text


def test_groups_and_leavers_have_their_own_views(teacher, course, group):
    group.learners.add(*enrol(course, "In"), *enrol(course, "Gone", is_active=False))
    enrol(course, "Out")
    assert names(teacher) == ["In", "Out"]
    assert names(teacher, group=group.pk) == ["In"]
    assert names(teacher, show="left") == ["Gone"]


def test_likely_duplicates_share_an_email_or_a_name_that_no_email_tells_apart(teacher, course):
    enrol(course, "Zoë Test", "test, zoe", "", "")
    enrol(course, "Al One", "Albert One", email="one@example.org")
    enrol(course, "Namesake", email="a@example.org")
    enrol(course, "Namesake", email="b@example.org")
    enrol(course, "Robot", "Robot", is_simulated=True)
    assert names(teacher, show="duplicates") == ["Al One", "Albert One", "test, zoe", "Zoë Test"]


@given(
    st.lists(st.tuples(st.sampled_from(["", "A B", "b a", "C"]), st.sampled_from(["", "x", "y"])))
)
def test_a_learners_likely_duplicate_is_another_who_is_pointed_out_too(details):
    learners = [Learner(pk=pk, name=n, email=e) for pk, (n, e) in enumerate(details, 1)]
    twins = likely_duplicates(learners)
    assert all(twin.pk != pk and twin.pk in twins for pk, twin in twins.items())


@given(st.text(max_size=30))
def test_anyone_is_found_by_their_own_name(name):
    assert matching([Learner(name=name)], name)


def test_a_learner_is_added_by_hand_once(teacher, course, group):
    form = {"name": "New Test", "groups": [group.pk]}
    edit_page = teacher.post(f"{PEOPLE}new-learner/", form, follow=True)
    assert "Make a personal link" in edit_page.text
    assert "already in the course" in teacher.post(f"{PEOPLE}new-learner/", form).text
    group.learners.get().full_clean()
    teacher.post(f"{PEOPLE}new-learner/", form | {"email": "namesake@example.org"})
    assert course.learners.count() == 2


def test_a_learner_is_edited_and_leaves_and_comes_back(teacher, learner, group):
    url, own = f"{PEOPLE}learners/l1/", signed_in(learner.user)
    form = {"name": "Renamed", "email": "r@example.org", "first_language": "Polish"}
    teacher.post(url, form | {"groups": [group.pk], "has_left": "on"})
    assert group.learners.values(*form).get() == form
    assert "German 1" not in own.get("/").text
    teacher.post(url, form)
    assert "German 1" in own.get("/").text
    assert not group.learners.exists()


def test_bad_details_change_nothing(teacher, learner, other_course):
    stray = other_course.groups.create(name="Stray")
    for bad in ({"groups": stray.pk}, {"groups": 10**30}, {"name": "a\0"}, {"email": "nope"}):
        reply = teacher.post(f"{PEOPLE}learners/l1/", {"name": "Renamed"} | bad)
        assert 'role="alert"' in reply.text
    assert Learner.objects.get().name == "Learner One"


def test_ticked_learners_go_in_and_out_of_a_group(teacher, learner, listed, group, other_course):
    [stranger] = enrol(other_course, "Stranger")
    teacher.post(LIST, {"to": group.pk, "learner": [learner.pk, listed.pk, stranger.pk, 10**30]})
    assert set(group.learners.all()) == {learner, listed}
    teacher.post(LIST, {"to": group.pk, "learner": [listed.pk], "take_out": ""})
    assert set(group.learners.all()) == {learner}
    stray = other_course.groups.create(name="Stray")
    reply = teacher.post(LIST, {"to": stray.pk, "learner": [learner.pk]}, follow=True)
    assert "Nothing was changed" in reply.text


def test_a_group_is_made_renamed_and_deleted(teacher, course, group, learner):
    teacher.post(f"{PEOPLE}groups/", {"name": "Friday"})
    url = f"{PEOPLE}groups/{group.pk}/"
    for taken in (f"{PEOPLE}groups/", url):
        assert "already has a group" in teacher.post(taken, {"name": "Friday"}).text
    teacher.post(url, {"name": "Tuesday"})
    assert [str(each) for each in course.groups.all()] == ["Friday", "Tuesday"]

    group.learners.add(learner)
    invite_class(course, group, days=1, places=1)
    assert "Invitation links: 1" in teacher.get(f"{url}delete/").text
    teacher.post(f"{url}delete/")
    assert (course.groups.count(), course.invitations.count(), course.learners.count()) == (1, 0, 1)


def test_the_admin_refuses_a_group_of_another_course(staff, course, group, other_course):
    client, stray = signed_in(staff), other_course.groups.create(name="Stray")
    form = {"course": course.pk, "external_id": "a", "email": "a@example.org", "is_active": "on"}
    add = "/admin/lms/learner/add/"
    assert "group of another course" in client.post(add, form | {"groups": stray.pk}).text
    client.post(add, form | {"groups": group.pk})
    change = f"/admin/lms/learner/{group.learners.get(email='a@example.org').pk}/change/"
    assert client.post(change, form | {"groups": stray.pk}).context["errors"]
    assert not stray.learners.exists()
    assert client.get(f"/admin/lms/group/{group.pk}/change/").status_code == 200


def test_deleting_a_group_in_the_admin_rejudges_lateness(staff, assignment, learner, group):
    now, day = timezone.now(), timedelta(days=1)
    assignment.due_at = now - day
    assignment.save()
    assignment.group_dates.create(group=group, due_at=now + day)
    learner.groups.add(group)
    assert not store_essay(assignment, learner, "My trip.", handed_in_at=now, by=None)[0].is_late
    signed_in(staff).post(f"/admin/lms/group/{group.pk}/delete/", {"post": "yes"})
    assert learner.essays.get().is_late
