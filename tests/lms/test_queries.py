from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from django.db import connection, transaction
from django.db.models import Model
from django.forms import model_to_dict

from comprehension.models.insights import DayTally
from lms import queries
from lms.models import Learner
from lms.queries import insert, prepared, prepared_for_share
from tests.helpers import signed_in


def named(course, names):
    return Learner.objects.filter(course=course, name__in=names, external_id__startswith="n")


@pytest.fixture
def pupils(course):
    names = ["100%s", "O'Brien", "Zoë", "%"]
    return [course.learners.create(external_id=f"n{n}", name=name) for n, name in enumerate(names)]


@pytest.mark.parametrize("names", [[], ["%"], {"100%s", "O'Brien"}, ("Zoë", "nobody", "Zoë")])
def test_a_prepared_query_finds_what_the_plain_one_does(course, pupils, names):
    fetch = prepared(named)
    fetch(course.pk, ["Zoë"])  # What it was first asked must not stick.

    assert fetch(course.pk, names) == list(named(course, names))


@pytest.mark.parametrize("pk", [None, 2**63, -(2**70), 2**40])
def test_an_impossible_id_matches_nothing(pupils, pk):
    assert prepared(lambda pk: Learner.objects.filter(pk=pk))(pk) == []


def test_related_rows_and_times_come_as_usual(pupils, django_assert_num_queries):
    fetch = prepared(lambda pk: Learner.objects.filter(pk=pk).select_related("course"))

    with django_assert_num_queries(1):
        [found] = fetch(pupils[0].pk)
        assert (found.course, found.updated_at) == (pupils[0].course, pupils[0].updated_at)


def test_each_query_of_the_game_finds_what_django_would(learner, sentence, monkeypatch):
    """`prepared` rests on Django's internals. This is what notices when they change."""
    fetch, compared = queries._Statement.rows, set()

    def values(rows):
        return Counter(repr(model_to_dict(r) if isinstance(r, Model) else r) for r in rows)

    def checked(statement, database, arguments):
        rows = fetch(statement, database, arguments)
        assert values(rows) == values(statement.build(*arguments))
        compared.add(statement)
        return rows

    monkeypatch.setattr(queries._Statement, "rows", checked)
    client = signed_in(learner.user)
    for _ in range(2):  # The second time, the learner has a past.
        client.get(f"/courses/{learner.course.slug}/play/", follow=True)
        while hit := learner.hits.filter(finished_at=None).first():
            form = {f"guess-{token}": "tree" for token in hit.macaronic().boxes}
            client.post(hit.get_absolute_url(), form | {"round": hit.next_round}, follow=True)

    assert len(compared) >= 25


def test_inserting_replaces_only_the_row_that_clashes(learner):
    def tally(day, rounds):
        counts = {"rounds": rounds, "sentences": 0, "tries": 0, "right": 0}
        return {"learner_id": learner.pk, "day": date.fromordinal(740_000 + day), **counts}

    insert(DayTally, (tally(day, 1) for day in range(600)))
    insert(DayTally, [tally(599, 2), tally(600, 3)], replacing=["learner_id", "day"])

    assert list(DayTally.objects.order_by("day").values_list("rounds", flat=True)) == (
        [1] * 599 + [2, 3]
    )


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time.")
@pytest.mark.django_db(transaction=True)
def test_a_shared_row_can_be_shared_again_but_not_changed(learner):
    row = Learner.objects.filter(pk=learner.pk)
    share = prepared_for_share(lambda pk: Learner.objects.filter(pk=pk))

    def elsewhere():
        try:
            with transaction.atomic():
                return share(learner.pk), list(row.select_for_update(no_key=True, skip_locked=True))
        finally:
            connection.close()

    with ThreadPoolExecutor() as thread, transaction.atomic():
        share(learner.pk)
        assert thread.submit(elsewhere).result(timeout=10) == ([learner], [])
