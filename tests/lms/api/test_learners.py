import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lms.imports.directory import Directory
from lms.imports.people import Person
from lms.models import Learner
from lms.people.learners import change_learner, regroup
from tests.helpers import blamed_fields, count_queries

COURSE = "/api/v1/courses/german/"
LEARNERS, ENROLMENTS, GROUPS = f"{COURSE}learners/", f"{COURSE}enrolments/", f"{COURSE}groups/"


def ids(api, **query):
    return [row["id"] for row in api.get(LEARNERS, query).json()["results"]]


def enrol(api, *rows):
    return api.post(ENROLMENTS, {"learners": rows})


def test_learners_are_enrolled_under_the_lmss_ids_and_listed_in_pages(api):
    for number in range(3):
        reply = api.post(LEARNERS, {"id": f"u{number}@school.example"})
        assert api.get(reply["Location"]).json() == reply.json()
    first = api.get(LEARNERS, {"limit": 2}).json()
    assert api.get(first["next"]).json() == {"results": [reply.json()], "next": None}


def test_a_change_leaves_the_id_and_what_it_does_not_name(api):
    api.post(LEARNERS, {"id": "u1", "name": "One", "first_language": "Thai", "groups": ["7a"]})
    shown = api.patch(f"{LEARNERS}u1/", {"id": "u2", "first_language": "Lao"}).json()
    fields = ("id", "name", "first_language", "groups")
    assert [shown[name] for name in fields] == ["u1", "One", "Lao", ["7a"]]


@pytest.mark.parametrize("learner_id", ["l1", "", "a/b", "..", "a\0", None, ["x"]])
def test_a_taken_or_unusable_id_is_refused_by_name(api, learner, learner_id):
    assert blamed_fields(api.post(LEARNERS, {"id": learner_id})) == ["id"]


def test_the_class_those_who_left_and_past_writers_are_told_apart(api, course):
    enrol(api, {"id": "here"}, {"id": "gone", "active": False})
    Directory(course).enrol([Person(id="past")], is_active=False)
    found = [ids(api, status=status) for status in ("active", "left", "past_writer")]
    assert found == [["here"], ["gone"], ["past"]]
    assert ids(api, active="false") == ["gone", "past"]
    for has_left in (False, True):
        change_learner(course.learners.get(external_id="past"), groups=[], has_left=has_left)
    assert api.get(f"{LEARNERS}past/").json()["status"] == "left"


def test_learners_are_found_by_group_and_by_email(api, course):
    enrol(api, {"id": "a", "groups": ["7a", "7b"]}, {"id": "b", "email": "B@school.example"})
    assert ids(api, group=course.groups.get(name="7b").pk) == ["a"]
    assert ids(api, email="b@school.example") == ["b"]


@pytest.mark.parametrize(
    ("change", "moved"),
    [
        (lambda api, group, out: regroup(group, joining=[out.pk]), ["out"]),
        (lambda api, group, out: out.groups.add(group), ["out"]),
        (lambda api, group, out: group.learners.clear(), ["in"]),
        (lambda api, group, out: enrol(api, {"id": "in", "groups": []}), ["in"]),
        (lambda api, group, out: enrol(api, {"id": "out", "name": "New"}), ["out"]),
        (lambda api, group, out: enrol(api, {"id": "in", "groups": ["7A"]}), []),
        (lambda api, group, out: api.patch(f"{GROUPS}{group.pk}/", {"name": "8a"}), ["in"]),
        (lambda api, group, out: api.delete(f"{GROUPS}{group.pk}/"), ["in"]),
    ],
)
def test_whatever_changes_how_a_learner_is_shown_is_a_change(api, course, change, moved):
    enrol(api, {"id": "in", "groups": ["7a"]}, {"id": "out"})
    before = timezone.now()
    change(api, course.groups.get(), course.learners.get(external_id="out"))
    assert ids(api, updated_since=before.isoformat()) == moved


def test_a_groups_name_is_its_own(api):
    made = api.post(GROUPS, {"name": "7a"})
    assert api.get(made["Location"]).json()["name"] == "7a"
    assert blamed_fields(api.post(GROUPS, {"name": "7a"})) == ["name"]


def test_bulk_enrolment_counts_what_it_did_and_keeps_accounts(api, learner, other_course):
    other_course.learners.create(external_id="new", name="Elsewhere")
    enrol(api, {"id": "same"})
    reply = enrol(api, {"id": "l1", "active": False}, {"id": "same"}, {"id": "new", "name": "N"})
    assert reply.json() == {"created": 1, "changed": 1, "unchanged": 1}
    assert Learner.objects.filter(user=learner.user, name="Learner One", is_active=False).exists()
    assert other_course.learners.get().name == "Elsewhere"


@pytest.mark.parametrize(
    ("bad", "blamed"),
    [
        ({"id": "b", "email": "b"}, ["learners.1.email"]),
        ({"id": "a"}, ["learners.1.id"]),
        ({"groups": ["7a", ""]}, ["learners.1.id", "learners.1.groups.1"]),
        ("b", ["learners.1"]),
    ],
)
def test_one_bad_row_is_named_and_stops_them_all(api, course, bad, blamed):
    assert blamed_fields(enrol(api, {"id": "a", "groups": ["7a"]}, bad)) == blamed
    assert not course.learners.exists()
    assert not course.groups.exists()


def test_too_many_rows_are_refused_before_any_is_read(api):
    assert blamed_fields(enrol(api, *[{}] * 5001)) == ["learners"]


def test_a_thousand_take_no_query_each_to_enrol_change_or_list(api, course):
    for term in ("autumn", "spring"):
        rows = [{"id": f"u{n}", "name": f"{term} {n % 900}", "groups": [term]} for n in range(1000)]
        with CaptureQueriesContext(connection) as queries:
            assert enrol(api, *rows).json()["unchanged"] == 0
        assert len(queries) < 50  # Django splits an insert for SQLite.
    assert course.learners.filter(groups__name="spring").exclude(told_apart_by="").count() == 200
    assert count_queries(api, LEARNERS) == count_queries(api, f"{LEARNERS}?limit=1")


_ROWS = st.fixed_dictionaries(
    {"id": st.sampled_from("abc")},
    optional={
        "name": st.sampled_from(["", "Sam"]),
        "active": st.booleans(),
        "groups": st.lists(st.sampled_from(["7a", "7b"]), unique=True).map(sorted),
    },
)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(_ROWS, unique_by=lambda row: row["id"]))
def test_a_sync_leaves_what_it_said_and_a_second_changes_nothing(api, rows):
    enrol(api, *rows)
    shown = {row["id"]: row for row in api.get(LEARNERS).json()["results"]}
    assert all(shown[row["id"]] | row == shown[row["id"]] for row in rows)
    assert enrol(api, *rows).json()["unchanged"] == len(rows)
