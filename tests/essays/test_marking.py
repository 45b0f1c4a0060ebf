import pytest

from essays.models import Essay, Mark, Scale, StoredAppraisal
from tests.essays.classroom import API, write
from tests.helpers import ESSAYS, blamed_fields, command, signed_in, work


def test_an_lms_sets_an_assignment_hands_in_and_marks(api, learner):
    scale = {"slug": "five", "title": "Five", "minimum": 1, "maximum": 5, "step": 0.5}
    assert api.post(f"{API}/scales/", scale).status_code == 201
    assert (
        api.post(f"{API}/assignments/", {"slug": "a", "title": "A", "scale": "five"}).status_code
        == 201
    )
    body = {"assignment": "a", "learner": "l1", "text": "I like my town."}
    essay = api.post(f"{API}/essays/", body).json()
    assert (essay["word_count"], essay["mark"], essay["score"]) == (4, None, None)
    assert "already handed in" in api.post(f"{API}/essays/", body).text

    url = f"{API}/essays/{essay['id']}/mark/"
    assert api.put(url, {"mark": 3.50000001}).json()["mark"] == 3.5
    assert "steps of 0.5" in api.put(url, {"mark": 3.3}).json()["mark"][0]
    assert api.put(url, {"mark": None}).json()["mark"] is None


@pytest.mark.parametrize(
    "change",
    [
        {"mark": 21},
        {"text": "..."},
        {"text": "a" * 50_001},
        {"text": "\ufdfa" * 5000},
        {"learner": "nobody"},
    ],
)
def test_a_refused_essay_leaves_nothing_behind(api, learner, assignment, change):
    reply = api.post(
        f"{API}/essays/", {"assignment": "journey", "learner": "l1", "text": "Hi"} | change
    )
    assert blamed_fields(reply) == list(change)
    assert not Essay.objects.exists()


def test_a_key_cannot_use_a_scale_that_is_not_shared_with_its_course(api, other_course):
    Scale.objects.create(slug="theirs", title="Theirs", minimum=0, maximum=5).courses.add(
        other_course
    )
    reply = api.post(f"{API}/assignments/", {"slug": "a", "title": "A", "scale": "theirs"})
    assert blamed_fields(reply) == ["scale"]


def test_a_new_essay_is_scored_and_ranked_until_the_teacher_marks_it(
    api, learner, instructor, marked
):
    assert "Pearson" in command("train", "essays", "--scale=twenty")
    strong = max(ESSAYS[14:30], key=lambda row: row.number("score"))
    body = {"assignment": "journey", "learner": "l1", "text": strong["text"]}
    essay = api.post(f"{API}/essays/", body).json()["id"]
    work()

    def entry():
        ranking = api.get(f"{API}/assignments/journey/ranking/").json()["results"]
        return next(row for row in ranking if row["essay"] == essay)

    scored = entry()
    assert scored["rank"] <= 6
    assert (scored["mark"], scored["model_version"]) == (None, 1)
    for url in ("essays/assignments/journey/", "learners/l1/", f"essays/{essay}/"):
        assert (
            f">{scored['score']:.1f}<" in signed_in(instructor).get(f"/courses/german/{url}").text
        )
    assert f"{scored['score']:.1f}" not in signed_in(learner.user).get("/").text

    api.put(f"{API}/essays/{essay}/mark/", {"mark": 0})
    assert entry()["rank"] == 15


def test_staff_add_and_mark_an_essay_in_the_admin(staff, assignment, learner):
    client = signed_in(staff)
    form = {
        "assignment": assignment.pk,
        "learner": learner.pk,
        "text": "My trip.",
        "mark_value": 25,
    }
    assert "from 0 to 20" in client.post("/admin/essays/essay/add/", form).text
    client.post("/admin/essays/essay/add/", form | {"mark_value": 0})
    essay = Essay.objects.get()
    assert (essay.mark.value, essay.mark.marked_by) == (0, staff)

    client.post(f"/admin/essays/essay/{essay.pk}/change/", {"mark_value": 7})
    assert Mark.objects.get().value == 7
    assert "Learner One" in client.get("/admin/essays/essay/").text


def test_staff_mark_criteria_as_labels_in_the_admin(staff, levelled):
    client, url = signed_in(staff), f"/admin/essays/essay/{write(levelled, 'Hello.').pk}/change/"
    assert "Range: Marks on this scale" in client.post(url, {"criterion_1": "Z"}).text
    client.post(url, {"criterion_0": "a2", "criterion_1": "b2"})
    assert Mark.objects.get().value == 2
    assert 'value="B2"' in client.get(url).text
    assert ">B1<" in client.get("/admin/essays/essay/").text


def test_a_teacher_marks_on_the_page_and_is_led_to_the_next_essay(levelled, instructor):
    first, flagged, second = (write(levelled, "Hello.") for _ in range(3))
    for essay, priority in [(first, 1), (flagged, None), (second, 2)]:
        StoredAppraisal.objects.create(essay=essay, priority=priority)

    def mark(essay, **form):
        return signed_in(instructor).post(essay.get_absolute_url(), form)

    refused = mark(first, criterion_0="b1").text
    assert "mark every criterion" in refused
    assert 'value="b1"' in refused
    assert mark(first, criterion_0="b1", criterion_1="B2").url.startswith(second.get_absolute_url())
    assert Mark.objects.values_list("value", "marked_by").get() == (2.5, instructor.pk)
    assert mark(second, mark_value="c1").url.startswith(flagged.get_absolute_url())
    assert mark(flagged, mark_value="A1").url == levelled.get_absolute_url()
    assert mark(first, mark_value="").url == first.get_absolute_url()
    assert Mark.objects.count() == 2


def test_only_the_courses_instructors_mark_on_the_page(assignment, learner, outsider, staff):
    url = write(assignment, "Hello.").get_absolute_url()
    for user in (learner.user, outsider, staff):
        assert signed_in(user).post(url, {"mark_value": 3}).status_code == 404
    assert "Your mark" not in signed_in(staff).get(url).text
    assert not Mark.objects.exists()
