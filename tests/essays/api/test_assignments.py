import pytest
from django.utils import timezone

from essays.models import Assignment
from essays.models.writing import GroupDates
from essays.writing.scheduling import set_dates
from tests.essays.api.calls import FRIDAY, JOURNEY, MONDAY, TUESDAY, listed
from tests.essays.classroom import API, write
from tests.helpers import blamed_fields

NEW = {"slug": "a", "title": "A", "scale": "twenty"}


@pytest.fixture
def is_late(api, assignment, learner):
    """Asks after an essay that was due on Monday and came on Tuesday."""
    api.patch(f"{JOURNEY}/", {"due_at": MONDAY})
    essay = {"assignment": "journey", "learner": "l1", "text": "Hi.", "handed_in_at": TUESDAY}
    url = api.post(f"{API}/essays/", essay)["Location"]
    return lambda: api.get(url).json()["is_late"]


def test_an_assignment_has_limits_and_dates(api, assignment):
    rules = {"min_words": 5, "max_words": 9, "opens_at": MONDAY, "accepts_late": False}
    made = api.post(f"{API}/assignments/", NEW | rules | {"due_at": "2026-03-06T13:00:00+01:00"})
    assert api.get(made["Location"]).json().items() >= (rules | {"due_at": FRIDAY}).items()
    assert api.patch(made["Location"], {"due_at": None}).json()["due_at"] is None


@pytest.mark.parametrize(
    "wrong",
    [
        {"slug": "journey"},
        {"min_words": 0},
        {"min_words": 9, "max_words": 5},
        {"opens_at": FRIDAY, "due_at": MONDAY},
        {"due_at": "9999-12-31T23:00:00Z"},
    ],
)
def test_an_assignment_that_makes_no_sense_is_refused(api, assignment, wrong):
    assert blamed_fields(api.post(f"{API}/assignments/", NEW | wrong)) == list(wrong)[-1:]


def test_the_scale_can_change_until_an_essay_is_marked(api, assignment, levelled):
    since = timezone.now()
    assert api.patch(f"{JOURNEY}/", {"scale": "cefr"}).json()["scale"] == "cefr"
    assert listed(api, f"{API}/assignments/", "slug", updated_since=since) == ["journey"]
    assert listed(api, f"{API}/assignments/", "slug", scale="twenty") == []
    write(Assignment.objects.get(slug="journey"), "Hello.", "B1")
    assert blamed_fields(api.patch(f"{JOURNEY}/", {"scale": "twenty"})) == ["scale"]
    assert api.get(f"{JOURNEY}/").json()["scale"] == "cefr"


def test_only_an_assignment_without_essays_is_deleted(api, assignment, levelled):
    write(assignment, "Hello.")
    assert api.delete(f"{JOURNEY}/").json()["code"] == "has_essays"
    assert api.delete(f"{API}/assignments/levels/").status_code == 204
    assert listed(api, f"{API}/assignments/", "slug") == ["journey"]


def test_a_groups_dates_decide_who_is_late(api, learner, group, is_late):
    group.learners.add(learner)
    url = f"{JOURNEY}/group-dates/{group.pk}/"
    assert is_late()
    assert api.put(url, {"due_at": FRIDAY}).json() == api.get(url).json()
    assert not is_late()
    assert blamed_fields(api.put(url, {"opens_at": TUESDAY})) == ["due_at"]
    assert blamed_fields(api.put(url, {})) == ["due_at"]
    assert listed(api, f"{JOURNEY}/group-dates/", "due_at") == [FRIDAY]
    assert (api.delete(url).status_code, api.get(url).status_code) == (204, 404)
    assert is_late()


def test_saving_the_dates_page_leaves_unchanged_groups_alone(api, assignment, group):
    api.put(f"{JOURNEY}/group-dates/{group.pk}/", {"due_at": FRIDAY})
    since = timezone.now()
    set_dates(assignment, [GroupDates(assignment=assignment, group=group, due_at=FRIDAY)])
    assert listed(api, f"{JOURNEY}/group-dates/", "group", updated_since=since) == []
    set_dates(assignment, [GroupDates(assignment=assignment, group=group, opens_at=MONDAY)])
    assert listed(api, f"{JOURNEY}/group-dates/", "due_at", updated_since=since) == [None]


def test_an_extension_only_adds_time(api, is_late):
    url = f"{JOURNEY}/extensions/l1/"
    assert api.put(url, {"due_at": FRIDAY}).json() == api.get(url).json()
    assert blamed_fields(api.put(url, {"due_at": MONDAY})) == ["due_at"]
    assert (listed(api, f"{JOURNEY}/extensions/", "learner"), is_late()) == (["l1"], False)
    assert (api.delete(url).status_code, api.delete(url).status_code) == (204, 404)
    assert is_late()


def test_dates_are_only_for_the_courses_own_people(api, assignment, other_course):
    other_course.learners.create(external_id="x")
    for path in ("extensions/x", f"group-dates/{other_course.groups.create(name='9b').pk}"):
        assert api.put(f"{JOURNEY}/{path}/", {"due_at": FRIDAY}).status_code == 404
