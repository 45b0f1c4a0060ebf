"""What a teacher is told about essays, on the pages and through the API."""

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape

from essays.marking.marks import set_mark
from essays.models import Score, StoredAnalysis, StoredAppraisal
from essays.ranking import ranking, ranks_of
from lms.models import Job, ModelVersion
from tests.essays.classroom import API, LEVELS, ranking_of, read, write
from tests.helpers import ESSAYS, command, new_user, signed_in, work

GERMAN = (
    "Am Samstag habe ich mit meinen Freunden Fußball gespielt. Danach sind wir ins Kino gegangen. "
    "Am Sonntag habe ich lange geschlafen und meine Oma besucht. Sie hat einen Kuchen gebacken."
)


def test_equal_values_share_a_rank():
    assert ranks_of([3, None, 9, 3, 0]) == [2, None, 1, 2, 4]


def test_with_no_model_a_class_has_places_that_each_mark_moves(api, assignment, instructor):
    essays = [write(assignment, row["text"]) for row in ESSAYS[:8]]
    assert read(api, essays[0])["pending"]
    work()
    before = ranking_of(api, assignment)
    assert [row["rank"] for row in before["results"]] == list(range(1, 9))
    assert {(row["ranked_by"], row["score"]) for row in before["results"]} == {("standing", None)}
    page = signed_in(instructor).get(f"/courses/german/essays/{before['mark_next']}/").text
    assert all(words in page for words in (" of 8<", "Not a mark", "Mark this one next"))

    best, *_, worst = before["results"]
    for essay, mark in {before["mark_next"]: 9, best["essay"]: 4, worst["essay"]: 16}.items():
        api.put(f"{API}/essays/{essay}/mark/", {"mark": mark})
    assert ranking_of(api, assignment)["mark_next"] != before["mark_next"]
    work()
    after = ranking_of(api, assignment)["results"]
    marks = [row["mark"] for row in after if row["mark"] is not None]
    assert marks == sorted(marks, reverse=True)
    assert {row["standing"] for row in after} != {row["standing"] for row in before["results"]}


def test_marks_on_another_assignment_move_standings_unless_flagged(api, assignment):
    other = assignment.course.assignments.create(slug="o", title="O", scale=assignment.scale)
    for row in ESSAYS[6:10]:
        write(other, row["text"])

    def standings():
        work()
        return {row["essay"]: row["standing"] for row in ranking_of(api, other)["results"]}

    unmoved = standings()
    essays = [write(assignment, row["text"], 20 - row.number("score")) for row in ESSAYS[:6]]
    moved = standings()
    assert moved != unmoved
    write(assignment, "\n\n".join([ESSAYS[10]["text"]] * 2), 0)
    assert standings() == moved
    for essay in essays:
        set_mark(essay, None, by=None)
    assert standings() == unmoved


def test_staff_who_do_not_teach_the_course_are_told_where_to_mark(assignment, staff):
    essay = write(assignment, "Hello.")
    in_admin = f"/admin/essays/essay/{essay.pk}/change/"
    page = signed_in(staff).get(assignment.get_absolute_url()).text
    assert f'{in_admin}">Mark this one next' in page
    assert in_admin in signed_in(staff).get(essay.get_absolute_url()).text

    reader = new_user("reader", is_staff=True)
    views = Permission.objects.filter(codename__in=["view_course", "view_learner"])
    reader.user_permissions.set(views)
    assert "Mark this one next" not in signed_in(reader).get(assignment.get_absolute_url()).text
    page = signed_in(reader).get(essay.get_absolute_url()).text
    assert ("instructors can mark" in page, in_admin in page) == (True, False)


def test_the_column_of_ranges_waits_for_a_mark_or_score(assignment, instructor):
    essay = write(assignment, "Hello.")
    assert "From 0 to 20" not in signed_in(instructor).get(assignment.get_absolute_url()).text
    set_mark(essay, 3, by=None)
    assert "From 0 to 20" in signed_in(instructor).get(assignment.get_absolute_url()).text


@pytest.mark.parametrize(
    ("essays", "ranks"),
    [
        ([(None, 3), (8, 2), (None, 1), (15, 0)], [1, 4, 3, 2]),
        ([(10, 4), (None, 3), (10, 0), (None, 1)], [2, 1, 2, 4]),
        ([(0, 5), (None, 1), (20, 0), (None, 2)], [4, 3, 1, 2]),
        ([(12, 3), (9, None), (None, None), (6, 1), (None, 0)], [1, 2, 5, 3, 4]),
        ([(5, 1), (6, 1)], [2, 1]),
    ],
    ids=["swapped", "equal marks", "the scale's ends", "flagged", "equal standings"],
)
def test_marks_find_their_place_among_standings(assignment, essays, ranks):
    for mark, standing in essays:
        flags = ["too short"] if standing is None else []
        essay = write(assignment, "Hello.", mark)
        StoredAppraisal.objects.create(essay=essay, standing=standing, flags=flags)
    assert [r.rank for r in sorted(ranking(assignment), key=lambda r: r.essay.pk)] == ranks


def test_scores_come_as_labels_with_intervals_criteria_and_reasons(
    api, levelled, instructor, staff
):
    for row in ESSAYS[:14]:
        level = LEVELS[int(row.number("score") / 4)]
        write(levelled, row["text"], criteria={"Grammar": level, "Range": level})
    essay = write(levelled, ESSAYS[16]["text"])
    command("train", "essays", "--scale=cefr")
    found = read(api, essay)
    for grade in (found, *found["criteria"]):
        assert grade["low"] < grade["score"] < grade["high"]
        assert grade["score_label"] == LEVELS[round(grade["score"])]
    assert (found["standing"], found["flags"], found["priority"]) == (None, [], 1)
    assert 0 <= found["coherence"]["value"] <= 1
    for page in (
        signed_in(instructor).get(essay.get_absolute_url()).text,
        signed_in(staff).get(f"/admin/essays/essay/{essay.pk}/change/").text,
    ):
        assert f">{found['score_label']}<" in page
        assert f"Likely {found['low_label']}" in page
        assert escape(found["reasons"][0]["text"]) in page
        assert "Compared with its classmates" in page


def test_a_flagged_essay_has_no_score_and_comes_last_until_it_is_marked(
    api, assignment, marked, instructor
):
    essay = write(assignment, GERMAN)
    command("train", "essays", "--scale=twenty")
    last = ranking_of(api, assignment)["results"][-1]
    assert (last["essay"], last["rank"], last["ranked_by"]) == (essay.pk, 15, "flag")
    assert (last["score"], last["flags"][0]["flag"]) == (None, "another language")
    page = signed_in(instructor).get(essay.get_absolute_url()).text
    assert escape(last["flags"][0]["explanation"]) in page

    set_mark(essay, 20, by=None)
    work()
    assert next(r.rank for r in ranking(assignment) if r.essay == essay) == 1


def test_weak_transitions_are_numbered_in_text_that_stays_escaped(assignment, instructor):
    essay = write(assignment, "I <3 you. 😀 <b>Cats</b> purr. So & so.")
    weakest = [[30, 38], [12, 29]]
    StoredAppraisal.objects.create(essay=essay, coherence=0.5, weakest_transitions=weakest)
    page = signed_in(instructor).get(essay.get_absolute_url()).text
    assert "I &lt;3 you. 😀 <mark" in page
    assert "2</sup>&lt;b&gt;Cats&lt;/b&gt; purr.</mark>" in page
    assert "1</sup>So &amp; so.</mark>" in page
    assert all(words in page for words in ("About 50 out of 100", "rough index", "are not errors"))


def test_an_assignment_in_another_language_says_so_and_is_left_to_the_teacher(
    api, assignment, instructor, marked
):
    body = {"slug": "de", "title": "Deutsch", "scale": "twenty", "language": "de"}
    assert "models are for English" in api.post(f"{API}/assignments/", body).json()["note"]
    german = assignment.course.assignments.get(slug="de")
    essays = [write(german, GERMAN, mark) for mark in (12, None)]
    command("train", "essays", "--scale=twenty")
    assert ModelVersion.objects.get().metrics["essays"] == StoredAnalysis.objects.count() == 14
    rows = ranking_of(api, german)["results"]
    assert [(r["rank"], r["score"], r["standing"], r["flags"], r["pending"]) for r in rows] == [
        (1, None, None, [], False),
        (None, None, None, [], False),
    ]
    for page in (german, essays[1]):
        assert "marked by hand" in signed_in(instructor).get(page.get_absolute_url()).text


def test_changing_the_language_withdraws_what_the_models_said(assignment, marked, staff):
    command("train", "essays", "--scale=twenty")

    def set_language(code):
        form = {"title": "A journey", "slug": "journey", "language": code}
        url = f"/admin/essays/assignment/{assignment.pk}/change/"
        page = signed_in(staff).post(url, form, follow=True).text
        work()
        return "marked by hand" in page, Score.objects.exists(), StoredAppraisal.objects.exists()

    assert set_language("fr") == (True, False, False)
    assert set_language("en-GB") == (False, True, True)
    assert not Job.objects.exclude(state="succeeded").exists()


def test_pages_use_as_many_queries_for_a_large_class_as_for_a_small(api, levelled, staff):
    client = signed_in(staff)

    def add_and_count(essays):
        for n in range(essays):
            essay = write(levelled, "Hello.", "B1" if n % 2 else None)
            StoredAppraisal.objects.create(essay=essay, standing=n, priority=n + 1)
        with CaptureQueriesContext(connection) as queries:
            for url in (levelled.get_absolute_url(), "/admin/essays/essay/"):
                assert client.get(url).status_code == 200
            client.get(f"/courses/german/essays/{essay.pk}/")
            api.get(f"{API}/essays/")
            ranking_of(api, levelled)
        return len(queries)

    add_and_count(2)  # Fills Django's own caches.
    assert add_and_count(2) == add_and_count(10)
