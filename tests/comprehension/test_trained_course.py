"""A small simulated class, trained once for all of these tests."""

import pytest
from django.contrib.auth.models import Permission
from django.core.management import CommandError
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from comprehension import contexts, play, training
from comprehension.apps import KIND
from comprehension.examples import course_examples
from comprehension.models import Evaluation, Sentence
from comprehension.simulation import simulate
from comprehension.strategies import Strategies
from comprehension.texts.importing import import_sentences
from language import masked_lm
from lms.models import Course, ModelFile, ModelVersion, Predictor
from tests.helpers import STORIES, api_for, command, new_user, signed_in, work

pytestmark = pytest.mark.django_db
API = "/api/v1/courses/german"
UNDERSTANDING = "/courses/german/understanding/"


@pytest.fixture(scope="module")
def _trained(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        course = Course.objects.create(slug="german", title="German 1", language="de")
        import_sentences(course, STORIES[:24], "Stories")
        # The last learner plays nine HITs, one too few for a cluster.
        simulate(course, 17, 17 * 10 - 1, seed=1, report=lambda *_: None)
        command("train", "comprehension", "--course=german")
        assert not Evaluation.objects.exists()  # The command leaves that to the workers.
        work()
        yield
        transaction.set_rollback(True)


@pytest.fixture
def course(_trained, db):
    return Course.objects.get(slug="german")


@pytest.fixture
def version(course):
    return ModelVersion.objects.live_for(course, KIND)


def test_the_version_records_how_it_was_made(version):
    assert (version.number, version.preset, version.format_version) == (1, "full", 2)
    assert version.resources["corpus"] == "none"
    assert 0.05 < version.metrics["recall_at_1"] < version.metrics["recall_at_25"]
    assert len(version.findings["personal"]) == 17


def test_clusters_hold_the_learners_with_ten_hits(api):
    body = api.get(f"{API}/clusters/").json()
    members = sorted(learner for cluster in body["results"] for learner in cluster["learners"])
    assert set(members) <= {f"sim-{number:03}" for number in range(1, 17)}
    assert len(members) >= 15  # Someone who is like nobody else is left out.
    by_name = {cluster["name"]: cluster["learners"] for cluster in body["results"]}
    assert by_name["Relies on spelling"] == ["sim-001", "sim-005", "sim-009", "sim-013"]
    assert by_name["Relies on sound"] == ["sim-002", "sim-006", "sim-010", "sim-014"]


def test_predictions_are_paged_and_name_their_version(api):
    page = api.get(f"{API}/learners/sim-001/predictions/").json()
    assert (len(page["results"]), page["model_version"], len(page["weights"])) == (10, 1, 12)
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
        (instructor, UNDERSTANDING, learner.get_absolute_url()),
        (
            staff,
            f"/admin/lms/course/{course.pk}/change/",
            f"/admin/lms/learner/{learner.pk}/change/",
        ),
    ]:
        page = signed_in(user).get(course_url).text
        assert "Relies on sound" in page
        assert "Read new texts aloud" in page
        assert "has simulated learners" in page
        page = signed_in(user).get(learner_url, {"find": "Hund"}).text
        assert all(part in page for part in ("Relies on spelling", "much more", ">Hund</mark>"))


def test_the_heat_map_has_a_stripe_for_each_regular_of_the_chosen_group(course, instructor):
    group = course.groups.create(name="7b")
    chosen = ["sim-001", "sim-005", "sim-002", "sim-017"]
    group.learners.set(course.learners.filter(external_id__in=chosen))
    heat = signed_in(instructor).get(UNDERSTANDING, {"group": group.pk}).context["map"]
    blocks = {block.group.name: block for block in heat.blocks}
    assert blocks.keys() == {"Relies on spelling", "Relies on sound"}
    spelling, sound, *_ = blocks["Relies on spelling"].cells
    assert (spelling.mean.standing.sign, sound.mean.standing.sign[0]) == ("▲▲", "▼")
    assert sorted((band.who[-3:], shade[:4]) for band, shade in spelling.stripes) == [
        ("001", "more"),
        ("005", "more"),
    ]


def test_a_strategy_lists_its_learners_to_teachers_only(course, version, instructor, outsider):
    [letter] = [g.id for g in Strategies(course, version).groups if g.name == "Relies on sound"]
    url, user = f"{UNDERSTANDING}strategies/{letter}/", new_user("learner")
    course.learners.filter(external_id="sim-002").update(user=user)
    course.learners.filter(external_id="sim-006").update(is_active=False)
    members = signed_in(instructor).get(url).context["page"]
    assert [each.external_id for each in members] == ["sim-002", "sim-010", "sim-014"]
    assert {signed_in(other).get(url).status_code for other in (user, outsider)} == {404}
    assert signed_in(instructor).get(f"{UNDERSTANDING}strategies/Z/").status_code == 404


@pytest.mark.parametrize("url", [UNDERSTANDING, "/courses/german/learners/sim-001/"])
def test_a_page_reads_the_findings_once(instructor, url):
    client = signed_in(instructor)
    client.get(url)
    with CaptureQueriesContext(connection) as queries:
        client.get(url)
    assert sum('"findings"' in query["sql"] for query in queries) == 1


def test_a_learner_with_few_hits_is_said_to_have_too_few(instructor):
    page = signed_in(instructor).get("/courses/german/learners/sim-017/").text
    assert "too few to tell their strategy" in page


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

    del version.findings["held_out_losses"]  # As in format 1.
    assert extra_losses() == []
    # Pretend that the live version, which has seen everything, stopped short of the last six HITs.
    version.findings["last_hit"] -= 6
    losses = extra_losses()
    assert len(losses) == 6
    assert sum(losses) > 0


def test_a_worse_version_is_held_back_and_an_equal_one_goes_live_with_the_same_groups(api, course):
    def groups():
        body = api.get(f"{API}/clusters/").json()
        placed = {(c["id"], c["name"], who) for c in body["results"] for who in c["learners"]}
        return body["model_version"], placed

    _, before = groups()
    command("train", "comprehension", "--course=german", "--preset=paper")
    assert "significantly worse" in ModelVersion.objects.get(number=2).held_back
    assert groups() == (1, before)
    command("train", "comprehension", "--course=german")
    number, after = groups()
    assert number == 3
    assert after >= before  # Whoever was left out may have found a place.


def test_the_admin_shows_the_evaluation_that_followed_training(course, version, staff):
    results = version.evaluation.results
    assert results["basic"]["guesses"] == sum(band["guesses"] for band in results["reliability"])
    ablations = {ablation["removed"]: ablation for ablation in results["ablations"]}
    assert ablations["cognate"]["log_likelihood"] < results["user_adapted"]["log_likelihood"]
    assert ablations["cognate"]["p"]["log_likelihood"] < 0.001
    for path in (f"modelversion/{version.pk}", f"course/{course.pk}"):
        page = signed_in(staff).get(f"/admin/lms/{path}/change/").text
        assert all(part in page for part in ("Table 1", "Table 3", "Figure 4", "Figure 5"))
        assert f"{results['user_adapted']['recall_at_25']:.1%}" in page
        assert page.count("<circle") > results["basic"]["guesses_with_quality"]


def test_only_a_learner_the_model_knows_well_has_enough_evidence(api, course):
    course.learners.create(external_id="new")
    assert [
        api.get(f"{API}/learners/{learner}/predictions/?limit=1").json()["little_evidence"]
        for learner in ("sim-001", "sim-017", "new")
    ] == [False, True, True]


def test_each_state_of_a_sentence_is_read_only_once(course, monkeypatch):
    monkeypatch.setattr(masked_lm, "_encoder", None)
    examples = contexts.with_fillers(course, course_examples(course), lambda _: None)
    assert sum(example.puzzle.fillers is not None for example in examples) > len(examples) / 2


def test_the_paper_preset_needs_no_encoder(course, monkeypatch, tmp_path):
    monkeypatch.setenv("LINGAUGE_ENCODER", str(tmp_path))
    import_sentences(course, STORIES[24:], "More stories")
    assert "Recall at 1" in command("train", "comprehension", "--course=german", "--preset=paper")
    with pytest.raises(CommandError, match="Could not load the language model"):
        command("train", "comprehension", "--course=german")


def test_a_damaged_model_is_named_as_the_cause(course, version, instructor):
    ModelFile.objects.update(data=b"damaged")
    ModelVersion.objects.update(checksum="not in any process's cache")
    assert "is damaged" in signed_in(instructor).get("/courses/german/learners/sim-001/").text
    reply = api_for(course).get(f"{API}/learners/sim-001/predictions/")
    assert (reply.status_code, "is damaged" in reply.json()["detail"]) == (503, True)


def test_deleting_the_course_in_the_admin_takes_its_play_and_models(course, staff):
    url, clerk = f"/admin/lms/course/{course.pk}/delete/", new_user("clerk", is_staff=True)
    clerk.user_permissions.add(Permission.objects.get(codename="delete_course"))
    assert signed_in(clerk).post(url, {"post": "yes"}).status_code == 403
    counts = dict(signed_in(staff).get(url).context["model_count"])
    assert (counts["learners"], counts["HITs"], counts["model versions"]) == (17, 169, 1)
    signed_in(staff).post(url, {"post": "yes"})
    assert not any(model.objects.exists() for model in (Course, Sentence, Predictor, ModelFile))
