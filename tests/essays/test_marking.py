import pytest
from django.core.exceptions import ValidationError

from essays.marking import hand_in, set_mark
from essays.models import Essay, Mark, Scale, Score, StoredAnalysis
from essays.ranking import ranks_of
from essays.training import train
from lms.models import Job, ModelVersion
from lms.training import why_unusable
from tests.helpers import ESSAYS, command, signed_in, work

API = "/api/v1/courses/german"


@pytest.fixture
def marked(course, assignment):
    for row in ESSAYS[:14]:
        learner = course.learners.create(external_id=f"w{row['learner']}")
        essay = hand_in(Essay(assignment=assignment, learner=learner, text=row["text"]))
        set_mark(essay, row.number("score"), by=None)


def test_equal_values_share_a_rank():
    assert ranks_of([3, None, 9, 3, 0]) == [2, None, 1, 2, 4]


@pytest.mark.parametrize(("mark", "fits"), [(1, True), (1.3, True), (1.35, False), (5.1, False)])
def test_a_scale_allows_only_its_steps(mark, fits):
    assert Scale(minimum=1, maximum=5, step=0.1).allows(mark) is fits


def test_a_scale_cannot_change_under_its_marks(assignment, marked):
    assignment.scale.maximum = 10
    with pytest.raises(ValidationError, match="would not fit"):
        assignment.scale.full_clean()


def test_a_scale_stays_shared_with_a_course_that_uses_it(assignment, other_course, staff):
    form = {
        "title": "T",
        "slug": "t",
        "minimum": 0,
        "maximum": 20,
        "step": 1,
        "courses": other_course.pk,
    }
    reply = signed_in(staff).post(f"/admin/essays/scale/{assignment.scale_id}/change/", form)
    assert "still sets “A journey”" in reply.text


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
    assert (reply.status_code, list(reply.json())) == (400, list(change))
    assert not Essay.objects.exists()


def test_a_key_cannot_use_a_scale_that_is_not_shared_with_its_course(api, other_course):
    Scale.objects.create(slug="theirs", title="Theirs", minimum=0, maximum=5).courses.add(
        other_course
    )
    reply = api.post(f"{API}/assignments/", {"slug": "a", "title": "A", "scale": "theirs"})
    assert list(reply.json()) == ["scale"]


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
    for url in ("", "learners/l1/", f"essays/{essay}/"):
        assert (
            f">{scored['score']:.1f}<" in signed_in(instructor).get(f"/courses/german/{url}").text
        )
    assert f"{scored['score']:.1f}" not in signed_in(learner.user).get("/").text

    api.put(f"{API}/essays/{essay}/mark/", {"mark": 0})
    assert entry()["rank"] == 15


def test_scores_are_never_labels_and_follow_a_rollback(assignment, learner, staff, marked):
    hand_in(Essay(assignment=assignment, learner=learner, text=ESSAYS[20]["text"]))
    command("train", "essays", "--scale=twenty")
    first = dict(Score.objects.values_list("essay", "value"))
    assert len(first) == StoredAnalysis.objects.count() == 15

    Mark.objects.filter(pk=Mark.objects.earliest("pk").pk).update(value=0)
    command("train", "essays", "--scale=twenty")
    newer, older = ModelVersion.objects.all()
    assert newer.metrics["essays"] == 14
    assert dict(Score.objects.values_list("essay", "value")) != first

    signed_in(staff).post(f"/admin/lms/modelversion/{older.pk}/publish/")
    work()
    assert dict(Score.objects.values_list("essay", "value")) == first
    assert set(Job.objects.values_list("state", flat=True)) == {"succeeded"}


def test_a_new_model_meets_the_live_one_on_the_essays_marked_since(course, assignment, marked):
    command("train", "essays", "--scale=twenty")
    for row in ESSAYS[14:20]:
        learner = course.learners.create(external_id=f"w{row['learner']}")
        essay = hand_in(Essay(assignment=assignment, learner=learner, text=row["text"]))
        set_mark(essay, row.number("score"), by=None)
    trained = train(assignment.scale, "paper", ModelVersion.objects.get(), lambda *_: None)
    assert len(trained.extra_losses) == 6


def test_retraining_cures_an_outdated_model_and_damaged_analyses(marked, monkeypatch):
    command("train", "essays", "--scale=twenty")
    monkeypatch.setattr("essays.engine.model.FORMAT_VERSION", 99)
    StoredAnalysis.objects.update(data=b"damaged")
    command("train", "essays", "--scale=twenty")
    newer, older = ModelVersion.objects.all()
    assert newer.is_live
    assert "another release" in why_unusable(older)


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
