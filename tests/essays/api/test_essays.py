import pytest

from essays.models import Essay
from essays.writing.handing_in import MOST_VERSIONS, store_essay
from tests.essays.api.calls import FRIDAY, JOURNEY, MONDAY, TUESDAY, listed
from tests.essays.classroom import API, write
from tests.essays.marking.desk import crowd, flag, scored
from tests.helpers import blamed_fields, count_queries

ESSAYS = f"{API}/essays/"
NEW = {"assignment": "journey", "learner": "l1", "text": "One."}


@pytest.fixture
def url(api, assignment, learner):
    return api.post(ESSAYS, NEW | {"handed_in_at": MONDAY})["Location"]


def test_essays_are_filtered(api, assignment, levelled, group):
    levelled.language = "de"
    levelled.save()
    marked, released = scored(assignment, 9, 10), scored(assignment, 9, 12)
    flagged, pending = flag(write(assignment, "Hi.")), write(assignment, "Hi.")
    german = write(levelled, "Hallo.")
    group.learners.add(marked.learner)
    api.post(f"{JOURNEY}/release/", {"essays": [released.pk]})
    everything = [marked, released, flagged, pending, german]

    def found(**filters):
        return Essay.objects.filter(pk__in=listed(api, ESSAYS, "id", limit=2, **filters))

    for name, wanted in [
        ("marked", {marked, released}),
        ("released", {released}),
        ("flagged", {flagged}),
        ("pending", {pending}),
    ]:
        assert set(found(**{name: "true"})) == wanted
        assert set(found(**{name: "false"})) == set(everything) - wanted
    assert found(assignment="levels").get() == german
    assert found(learner=flagged.learner.external_id).get() == flagged
    assert found(group=group.pk, marked="true").get() == marked
    assert blamed_fields(api.get(ESSAYS, {"marked": "maybe"})) == ["marked"]


@pytest.mark.parametrize(
    ("said", "is_late"),
    [
        ({}, True),
        ({"handed_in_at": MONDAY}, False),
        ({"handed_in_at": FRIDAY}, True),
        ({"handed_in_at": FRIDAY, "is_late": False}, False),
        ({"handed_in_at": MONDAY, "is_late": True}, True),
    ],
)
def test_the_lms_says_when_an_essay_came(api, assignment, learner, said, is_late):
    api.patch(f"{JOURNEY}/", {"due_at": TUESDAY, "accepts_late": False})
    first = api.post(ESSAYS, NEW | said)
    second = api.post(f"{first['Location']}versions/", {"text": "Two."} | said)
    for essay in (first.json(), second.json()):
        assert essay.items() >= (said | {"is_late": is_late}).items()


def test_a_new_version_keeps_the_earlier_ones(api, url):
    reply = api.post(f"{url}versions/", {"text": "Two.", "handed_in_at": FRIDAY})
    assert (reply.status_code, reply.json()["version"]) == (201, 2)
    again = api.post(f"{url}versions/", {"text": "Two."})
    assert (again.status_code, again.json()) == (200, reply.json())
    assert listed(api, f"{url}versions/", "text", limit=1) == ["Two.", "One."]
    assert listed(api, f"{url}versions/", "handed_in_at") == [FRIDAY, MONDAY]


@pytest.mark.parametrize(
    "wrong",
    [
        {"text": "..."},
        {"handed_in_at": "2025-01-01T00:00:00Z"},
        {"handed_in_at": "2099-01-01T00:00:00Z"},
    ],
)
def test_a_refused_version_changes_nothing(api, url, wrong):
    before = api.get(url).json()
    assert blamed_fields(api.post(f"{url}versions/", {"text": "Two."} | wrong)) == list(wrong)
    assert (api.get(url).json(), listed(api, f"{url}versions/", "text")) == (before, ["One."])


def test_no_version_is_taken_after_marking_or_beyond_the_limit(api, url):
    api.put(f"{url}mark/", {"mark": 3})
    assert "has been marked" in api.post(f"{url}versions/", {"text": "Two."}).json()["detail"]
    api.put(f"{url}mark/", {"mark": None})
    Essay.objects.update(version=MOST_VERSIONS)
    assert "at most 50 times" in api.post(f"{url}versions/", {"text": "Two."}).json()["detail"]


def test_removal_takes_one_version_at_a_time(api, url):
    api.post(f"{url}versions/", {"text": "Two."})
    left = api.delete(url).json()
    assert (left["text"], api.get(url).status_code) == ("One.", 404)
    assert api.delete(f"{ESSAYS}{left['id']}/").status_code == 204
    assert not Essay.objects.exists()


def test_what_a_learner_handed_in_on_the_site_stays(api, assignment, learner):
    essay, _ = store_essay(assignment, learner, "Mine.", by=learner.user)
    reply = api.delete(f"{ESSAYS}{essay.pk}/")
    assert (reply.status_code, reply.json()["code"]) == (409, "not_removable")
    assert Essay.objects.get() == essay


def test_a_larger_class_takes_no_more_queries(api, assignment):
    def counts():
        api.post(f"{JOURNEY}/release/", {"accept": listed(api, f"{JOURNEY}/outcomes/", "token")})
        paths = ESSAYS, f"{API}/releases/", f"{JOURNEY}/outcomes/", f"{JOURNEY}/ranking/"
        return [count_queries(api, path) for path in paths]

    crowd(assignment, 2)
    few = counts()
    crowd(assignment, 10)
    assert counts() == few
