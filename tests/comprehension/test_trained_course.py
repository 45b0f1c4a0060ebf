"""A small simulated class, trained once for all of these tests."""

import pytest
from django.db import transaction

from comprehension import play, training
from comprehension.apps import KIND
from comprehension.models import Sentence
from comprehension.simulation import simulate
from comprehension.texts import import_sentences
from lms.models import Course, ModelFile, ModelVersion, Predictor
from tests.helpers import STORIES, api_for, command, signed_in

pytestmark = pytest.mark.django_db
API = "/api/v1/courses/german"


@pytest.fixture(scope="module")
def _trained(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        course = Course.objects.create(slug="german", title="German 1", language="de")
        import_sentences(course, STORIES[:24], "Stories")
        # The last learner plays nine HITs, one too few for a cluster.
        simulate(course, 13, 13 * 10 - 1, seed=0, report=lambda *_: None)
        command("train", "comprehension", "--course=german")
        yield
        transaction.set_rollback(True)


@pytest.fixture
def course(_trained, db):
    return Course.objects.get(slug="german")


@pytest.fixture
def version(course):
    return ModelVersion.objects.live_for(course, KIND)


def test_the_version_records_how_it_was_made(version):
    assert (version.number, version.preset, version.format_version) == (1, "paper", 1)
    assert version.resources["corpus"] == "none"
    assert 0.05 < version.metrics["recall_at_1"] < version.metrics["recall_at_25"]
    assert len(version.findings["personal"]) == 13


def test_clusters_hold_the_learners_with_ten_hits(api):
    body = api.get(f"{API}/clusters/").json()
    members = sorted(learner for cluster in body["results"] for learner in cluster["learners"])
    assert members == [f"sim-{number:03}" for number in range(1, 13)]
    by_name = {cluster["name"]: cluster["learners"] for cluster in body["results"]}
    assert by_name["Relies on spelling"] == ["sim-001", "sim-005", "sim-009"]
    assert by_name["Relies on sound"] == ["sim-002", "sim-006", "sim-010"]


def test_predictions_are_paged_and_name_their_version(api):
    page = api.get(f"{API}/learners/sim-001/predictions/").json()
    assert (len(page["results"]), page["model_version"], len(page["weights"])) == (10, 1, 6)
    words = {word["foreign"]: word for word in page["results"][0]["words"]}
    assert words["Garten"]["p_correct"] > words["einen"]["p_correct"]
    assert words["Garten"]["guesses"][0]["word"] == "garden"
    assert api.get(page["next"]).json()["results"][0]["sentence"] > page["results"][-1]["sentence"]


def test_a_right_guess_counts_at_once_for_a_learner_the_model_has_not_met(api, course):
    newcomer, sentence = course.learners.create(external_id="new"), Sentence.objects.first()

    def chances():
        url = f"{API}/learners/new/predictions/?sentence={sentence.pk}"
        return [word["p_correct"] for word in api.get(url).json()["results"][0]["words"]]

    before, bitext = chances(), sentence.bitext
    play.submit(play.start_hit(newcomer), 1, {box: bitext.reference(box) for box in bitext.boxes})
    assert all(now > then for now, then in zip(chances(), before, strict=True))


def test_the_dashboard_and_the_admin_show_clusters_weights_and_predictions(
    course, instructor, staff
):
    learner = course.learners.get(external_id="sim-001")
    for user, course_url, learner_url in [
        (instructor, course.get_absolute_url(), learner.get_absolute_url()),
        (
            staff,
            f"/admin/lms/course/{course.pk}/change/",
            f"/admin/lms/learner/{learner.pk}/change/",
        ),
    ]:
        page = signed_in(user).get(course_url).text
        assert "Relies on sound" in page
        assert "has simulated learners" in page
        page = signed_in(user).get(learner_url, {"find": "Hund"}).text
        assert all(part in page for part in ("Relies on spelling", "Their weight", "<b>Hund</b>"))


def test_a_learner_with_few_hits_is_said_to_have_too_few(instructor):
    page = signed_in(instructor).get("/courses/german/learners/sim-013/").text
    assert "too few to put them in a group" in page


@pytest.mark.parametrize("model", ["hit", "submission", "sentence", "text"])
def test_the_admin_lists_play(course, staff, model):
    reply = signed_in(staff).get(f"/admin/comprehension/{model}/")
    first = reply.context["cl"].result_list[0]
    assert (
        signed_in(staff).get(f"/admin/comprehension/{model}/{first.pk}/change/").status_code == 200
    )


def test_a_new_model_meets_the_live_one_only_on_hits_that_neither_has_seen(course, version):
    def extra_losses():
        return training.train(course, "paper", version, lambda *_: None).extra_losses

    assert extra_losses() == []
    # Pretend that the live version, which has seen everything, stopped short of the last six HITs.
    version.findings["last_hit"] -= 6
    losses = extra_losses()
    assert len(losses) == 6
    assert sum(losses) > 0


def test_a_damaged_model_is_named_as_the_cause(course, version, instructor):
    ModelFile.objects.update(data=b"damaged")
    ModelVersion.objects.update(checksum="not in any process's cache")
    assert "is damaged" in signed_in(instructor).get("/courses/german/learners/sim-001/").text
    reply = api_for(course).get(f"{API}/learners/sim-001/predictions/")
    assert (reply.status_code, "is damaged" in reply.json()["detail"]) == (503, True)


def test_deleting_the_course_in_the_admin_takes_its_play_and_models(course, staff):
    signed_in(staff).post(f"/admin/lms/course/{course.pk}/delete/", {"post": "yes"})
    assert not any(model.objects.exists() for model in (Course, Sentence, Predictor, ModelFile))
