import pytest
from django.utils import timezone

from essays.marking.marks import set_mark
from essays.models import Release
from essays.writing import reassigning
from lms.people.merging import merge
from tests.essays.api.calls import JOURNEY, listed
from tests.essays.classroom import API, write
from tests.essays.marking.desk import flag, score, scored
from tests.helpers import blamed_fields

RELEASE, WITHDRAW, OUTCOMES = (f"{JOURNEY}/{path}/" for path in ("release", "withdraw", "outcomes"))


def told():
    return dict(Release.objects.values_list("pk", "value"))


@pytest.fixture
def news(api):
    """What a gradebook that follows by time has learnt since it last asked, by learner."""
    since = timezone.now()

    def ask():
        nonlocal since
        rows = api.get(f"{API}/releases/", {"updated_since": since}).json()["results"]
        since = timezone.now()
        return {row["learner"]: row["release"] and row["release"]["mark"] for row in rows}

    return ask


def test_marks_are_released_by_name_by_group_or_all_and_never_an_estimate(api, assignment, group):
    first, second, third = (scored(assignment, 9, mark) for mark in (10, 11, 0))
    group.learners.add(second.learner, scored(assignment, 15).learner)
    for order in ({"essays": [first.pk]}, {"group": group.pk}, {"all": True}):
        assert api.post(RELEASE, order).json() == {"marks": 1, "estimates": 0}
    assert told() == {first.pk: 10, second.pk: 11, third.pk: 0}
    assert api.post(RELEASE, {"all": True}).json() == {"marks": 0, "estimates": 0}

    for order in ({"essays": [first.pk]}, {"group": group.pk}, {"all": True}):
        assert api.post(WITHDRAW, order).json() == {"withdrawn": 1}
    assert told() == {}


def test_an_estimate_goes_only_as_it_was_seen(api, assignment):
    essay, marked = scored(assignment, 13.4), write(assignment, "Hello.", 5)
    seen = api.get(OUTCOMES, {"marked": "false"}).json()["results"][0]
    assert (seen["offer"]["mark"], seen["offer"]["model_version"]) == (13, 1)
    score(essay, 15.2)
    assert blamed_fields(api.post(RELEASE, {"all": True, "accept": [seen["token"]]})) == [
        "accept.0"
    ]
    assert told() == {}

    order = {"accept": listed(api, OUTCOMES, "token", marked="false")}
    assert api.post(RELEASE, order).json() == {"marks": 0, "estimates": 1}
    assert api.post(RELEASE, order).json() == {"marks": 0, "estimates": 0}
    assert told() == {essay.pk: 15}
    assert listed(api, OUTCOMES, "stage", limit=1) == ["released", "marked"]
    assert marked.pk not in told()


def test_a_flagged_essay_has_nothing_to_accept(api, assignment):
    flag(scored(assignment, 13))
    assert listed(api, OUTCOMES, "offer") == [None]
    order = {"accept": listed(api, OUTCOMES, "token")}
    assert blamed_fields(api.post(RELEASE, order)) == ["accept.0"]


def test_one_essay_that_cannot_go_holds_back_the_rest(api, assignment, levelled):
    essays = write(assignment, "Hi.", 9), scored(assignment, 13), write(levelled, "Hi.", "B1")
    order = {"essays": [essay.pk for essay in essays]}
    assert blamed_fields(api.post(RELEASE, order)) == ["essays.1", "essays.2"]
    assert told() == {}
    api.post(RELEASE, {"all": True})
    assert blamed_fields(api.post(WITHDRAW, order)) == ["essays.2"]
    assert told() == {essays[0].pk: 9}


@pytest.mark.parametrize("path", [RELEASE, WITHDRAW])
def test_an_unclear_order_never_means_everyone(api, assignment, group, other_course, path):
    foreign = other_course.groups.create(name="9b").pk
    for order in ({}, {"grup": group.pk}, {"all": False}, {"essays": []}):
        assert blamed_fields(api.post(path, order)) == ["essays"]
    for order in ({"group": foreign}, {"group": None}, {"all": True, "group": group.pk}):
        assert blamed_fields(api.post(path, order)) == ["group"]


def test_a_gradebook_follows_releases_and_withdrawals(api, assignment, news):
    first, second = write(assignment, "Hi.", 9), write(assignment, "Hi.", 12)
    assert news() == {}
    api.post(RELEASE, {"all": True})
    assert news() == {"w0": 9, "w1": 12}
    set_mark(first, 10, None)
    assert news() == {}
    api.post(RELEASE, {"all": True})
    assert news() == {"w0": 10}
    api.post(WITHDRAW, {"essays": [second.pk]})
    assert news() == {"w1": None}
    assert listed(api, f"{API}/releases/", "essay", withdrawn="false") == [first.pk]
    api.delete(f"{API}/essays/{first.pk}/")
    assert news() == {"w0": None}


def test_a_moved_essays_mark_leaves_its_first_owners_cell(api, assignment, learner, news):
    essay = write(assignment, "Hi.", 9)
    api.post(RELEASE, {"all": True})
    news()
    reassigning.reassign(essay, learner, None)
    assert news() == {"w1": None}
    api.post(RELEASE, {"all": True})
    assert news() == {"l1": 9}


@pytest.mark.parametrize("keeps_the_released", [True, False])
def test_a_merge_leaves_one_cell_with_the_mark(api, assignment, news, keeps_the_released):
    released, withdrawn = write(assignment, "Hi.", 9), write(assignment, "Ho.", 12)
    api.post(RELEASE, {"all": True})
    api.post(WITHDRAW, {"essays": [withdrawn.pk]})
    set_mark(withdrawn, None, None)
    pair = [released.learner, withdrawn.learner]
    kept = merge(*(pair if keeps_the_released else reversed(pair)))
    assert news() == {kept.external_id: 9}


def test_a_released_label_is_named(api, levelled):
    write(levelled, "Hi.", "B2")
    api.post(f"{API}/assignments/levels/release/", {"all": True})
    assert listed(api, f"{API}/releases/", "mark_label", assignment="levels") == ["B2"]
