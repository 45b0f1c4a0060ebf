"""An essay's `updated_at` moves when what the API shows of it does, and only then."""

from contextlib import contextmanager

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from essays.marking.marks import set_comment
from essays.models import Essay, Mark, Score, StoredAnalysis, StoredAppraisal
from essays.models.parts import EssayPart, PartQuerySet
from essays.models.results import Comment
from essays.queueing import request_scores
from essays.writing import reassigning
from lms.models import ModelVersion
from lms.people.merging import merge
from tests.essays.api.calls import FRIDAY, JOURNEY, MONDAY, listed
from tests.essays.classroom import API, write
from tests.essays.exchange.conftest import URL as FILES
from tests.essays.marking.desk import address, new_version, scored
from tests.helpers import signed_in, work
from tests.lms.imports.teacher import preview_of


@pytest.fixture
def changes(api):
    """Checks that these essays, and no others, look different afterwards and are listed so."""

    def shown():
        rows = api.get(f"{API}/essays/").json()["results"]
        return {row["id"]: (row.pop("updated_at"), row) for row in rows}

    @contextmanager
    def check(*essays):
        before = shown()
        yield
        after, wanted = shown(), {essay.pk for essay in essays}
        kept = before.keys() & after.keys()
        assert {pk for pk in kept if after[pk][1] != before[pk][1]} == wanted
        assert {pk for pk in kept if after[pk][0] != before[pk][0]} == wanted

    return check


@pytest.fixture
def essay(assignment):
    write(assignment, "A bystander.")
    return write(assignment, "Hello.", name="Ana López")


def test_every_table_with_one_row_an_essay_moves_it():
    parts = {link.related_model for link in Essay._meta.related_objects if link.one_to_one}
    assert parts >= {Mark, StoredAppraisal}
    for model in parts - {StoredAnalysis}:  # No reply shows an analysis.
        assert issubclass(model, EssayPart)
        assert isinstance(model.objects.all(), PartQuerySet)


def test_every_way_of_writing_a_part(changes, essay):
    marks = Mark.objects.filter(pk=essay.pk)
    for write_it in (
        lambda: marks.create(essay=essay, value=1),
        lambda: marks.update(value=2),
        lambda: marks.bulk_update([Mark(pk=essay.pk, value=3)], ["value"]),
        lambda: marks.update_or_create(essay=essay, defaults={"value": 4}),
        lambda: marks.get().delete(),
        lambda: marks.bulk_create([Mark(pk=essay.pk, value=5)]),
        lambda: marks.delete(),
    ):
        with changes(essay):
            write_it()


def test_a_part_that_moves_changes_both_essays(changes, essay, assignment):
    other = write(assignment, "Hi.")
    set_comment(essay, "Good.", None)
    with changes(essay, other):
        Comment.objects.update(essay=other)


def test_through_the_api(api, changes, essay):
    url = f"{API}/essays/{essay.pk}"
    for call, path, body in [
        (api.post, f"{url}/versions/", {"text": "Again."}),
        (api.put, f"{url}/mark/", {"mark": 9}),
        (api.put, f"{url}/mark/", {"comment": "Good."}),
        (api.post, f"{JOURNEY}/release/", {"all": True}),
        (api.post, f"{JOURNEY}/withdraw/", {"all": True}),
        (api.put, f"{JOURNEY}/extensions/w1/", {"due_at": MONDAY}),
        (api.put, f"{url}/mark/", {"mark": None}),
    ]:
        with changes(essay):
            call(path, body)
        with changes():
            assert call(path, body).status_code == 200


def test_through_the_pages(api, changes, essay, assignment, instructor, group):
    teacher, page = signed_in(instructor), address("release", assignment)
    with changes(essay):
        teacher.post(essay.get_absolute_url(), {"mark_value": 9, "comment": "Good."})
    with changes(essay):
        teacher.post(page, {"release": listed(api, f"{JOURNEY}/outcomes/", "token")})
    with changes(essay):
        teacher.post(page, {"withdraw": essay.pk})
    group.learners.add(essay.learner)
    with changes(essay):
        teacher.post(address("assignment-dates", assignment), {f"due_at_{group.pk}": FRIDAY[:16]})


def test_through_the_admin(changes, essay, staff, course):
    client = signed_in(staff)
    with changes(essay):
        client.post(f"/admin/essays/essay/{essay.pk}/change/", {"mark_value": 7})
    renamed = {"external_id": "s17", "is_active": True}
    with changes(essay):
        client.post(f"/admin/lms/learner/{essay.learner_id}/change/", renamed)
    with changes():
        client.post(f"/admin/lms/learner/{essay.learner_id}/change/", renamed | {"name": "Ana"})


def test_through_an_import(changes, essay, instructor):
    table = "name,text,mark\nAna López,Hello.,14\n"
    with changes(essay):
        preview_of(instructor, FILES, "marked", table).finish()
    with changes():
        preview_of(instructor, FILES, "marked", table).finish()


def test_by_its_assignment_and_its_scale(api, changes, essay, assignment):
    both = list(Essay.objects.all())
    with changes():
        api.patch(f"{JOURNEY}/", {"title": "A trip"})
        api.patch(f"{API}/scales/twenty/", {"title": "Twenty"})
    with changes(*both):
        api.patch(f"{API}/scales/twenty/", {"criteria": ["Range"]})
    with changes(*both):
        api.patch(f"{JOURNEY}/", {"language": "de"})
    with changes(*both):
        assignment.refresh_from_db()
        assignment.slug = "trip"
        assignment.save()


def test_by_a_swap_or_a_merge(changes, essay, assignment, learner):
    other = write(assignment, "Hi.")
    with changes(essay, other):
        reassigning.swap(essay, other, reassigning.stamp_of(essay, other), None)
    with changes(essay):
        merge(learner, other.learner)
    with changes(other):  # The later of the two stands, and takes in the other's text.
        merge(essay.learner, learner)


def test_by_the_deletion_of_the_model_that_scored_it(changes, essay, assignment):
    estimated = scored(assignment, 12)
    live = new_version(assignment.scale)
    with changes(estimated):
        ModelVersion.objects.exclude(pk=live.pk).delete()


def test_by_the_workers_but_not_when_they_find_the_same(changes, essay, assignment):
    with changes(*Essay.objects.all()):
        work()
    StoredAppraisal.objects.update(basis="stale")
    with changes():
        request_scores(assignment.scale)
        work()
    assert not StoredAppraisal.objects.filter(basis="stale").exists()


def test_only_the_scores_that_differ_are_replaced(changes, assignment):
    same, moved, lost = (scored(assignment, value) for value in (5, 10, 15))
    Score.objects.update(criteria={"Range": [1.0, 0.5, 2.0]})
    fresh = Score.objects.in_bulk([same.pk, moved.pk])
    fresh[same.pk].criteria, fresh[moved.pk].value = {"Range": (1.0, 0.5, 2.0)}, 11
    with changes(moved, lost):
        Score.objects.replace(assignment.essays.all(), fresh.values())


def test_essays_are_locked_in_order_before_their_parts_are_written(essay):
    for each in Essay.objects.all():
        set_comment(each, "Good.", None)
    with CaptureQueriesContext(connection) as queries:
        Comment.objects.all().delete()
    _, lock, touch, delete = (query["sql"] for query in queries)
    assert "ORDER BY 1 ASC" in lock
    assert lock.endswith("FOR NO KEY UPDATE") == connection.features.has_select_for_update
    assert touch.startswith('UPDATE "essays_essay"')
    assert delete.startswith('DELETE FROM "essays_comment"')
