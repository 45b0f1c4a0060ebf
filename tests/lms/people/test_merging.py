import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils import timezone

from comprehension import play
from comprehension.exchange.registration import IMPORT_JOB
from comprehension.models import FirstGuess, Guess, Hit
from comprehension.models.exchange import PendingHit
from comprehension.models.reading import Forecast
from essays.marking.marks import set_mark
from essays.models import Essay
from essays.models.releases import GradebookEntry
from essays.writing.handing_in import hand_in
from lms import registry
from lms.jobs import enqueue
from lms.lti.models.platforms import Platform
from lms.models import Learner
from lms.models.acts import Act
from lms.models.invitations import Invitation
from lms.people.invitations import invite_personally
from lms.people.joining import join
from lms.people.merging import merge
from lms.people.relations import dependents_of
from lms.registry import Hook
from tests.helpers import new_user, signed_in

MERGE = "/courses/german/people/learners/l2/merge/?with=l1"


def play_a_round(learner):
    hit = play.start_hit(learner)
    play.submit(
        hit,
        hit.next_round,
        dict(zip(hit.macaronic().boxes, ["house", "tree", "river"], strict=False)),
    )
    return hit


def refuse(*learners):
    raise ValidationError("Not today.")


def test_the_preview_counts_the_work_and_the_merge_moves_it(
    teacher, course, learner, listed, group, sentence
):
    play_a_round(learner)
    learner.groups.add(group, course.groups.create(name="Friday"))
    listed.groups.add(group)
    Learner.objects.filter(pk=learner.pk).update(first_language="Polish", email="1@example.org")
    Learner.objects.filter(pk=listed.pk).update(is_active=False)
    assert ("Sentences played", [0, 1]) in teacher.get(MERGE).context["work"]
    assert Learner.objects.count() == 2

    teacher.post(MERGE)
    kept = Learner.objects.get()
    assert (kept.name, kept.email, kept.first_language) == (listed.name, listed.email, "Polish")
    assert (kept.user, kept.is_active, kept.groups.count()) == (learner.user, True, 2)
    assert kept.hits.count() == 1
    assert set(FirstGuess.objects.values_list("learner", flat=True)) == {kept.pk}
    assert "merged already" in teacher.post(MERGE, follow=True).text


def test_of_two_accounts_the_teacher_chooses_one(teacher, learner, listed, staff):
    Learner.objects.filter(pk=listed.pk).update(user=new_user("second"))
    for form in ({}, {"account": staff.pk}):
        assert teacher.post(MERGE, form).context["form"].errors
    with pytest.raises(ValidationError, match="Each has an account"):
        merge(listed, learner)  # As read before the second account came.
    teacher.post(MERGE, {"account": learner.user.pk})
    assert Learner.objects.get().user == learner.user
    assert User.objects.get(username="second").is_active


def test_some_pairs_are_never_merged(course, other_course, learner):
    elsewhere = other_course.learners.create(external_id="l1")
    robot = course.learners.create(external_id="robot", is_simulated=True)
    for other, reason in [(learner, "two different"), (elsewhere, "courses"), (robot, "simulated")]:
        with pytest.raises(ValidationError, match=reason):
            merge(learner, other)
    assert Learner.objects.count() == 3


def test_personal_links_of_both_stop_working(course, listed):
    other = course.learners.create(external_id="l3")
    invite_personally(course.learners.all(), days=1)
    links = list(Invitation.objects.all())
    merge(listed, other)
    for link in links:
        with pytest.raises(ValidationError, match="withdrawn"):
            join(link, User(username="holder"))


@pytest.mark.parametrize("rounds", [0, 1])
def test_of_two_open_hits_the_further_stays_open_and_no_guess_is_lost(
    learner, listed, sentence, rounds
):
    further = play_a_round(learner)
    Hit.objects.update(rounds_played=2)
    (play_a_round if rounds else play.start_hit)(listed)
    guesses = Guess.objects.count()
    merge(listed, learner)
    assert listed.hits.get(finished_at=None) == further
    assert (listed.hits.count(), Guess.objects.count()) == (1 + rounds, guesses)


def test_a_clash_that_nobody_settles_is_refused(teacher, learner, listed, assignment, monkeypatch):
    monkeypatch.setitem(registry._HOOKS, Hook.BEFORE_MERGE, [])
    for each in (learner, listed):
        Essay.objects.create(assignment=assignment, learner=each, text="My trip.")
    assert "both have essays" in teacher.post(MERGE).text
    assert (learner.essays.count(), listed.essays.count()) == (1, 1)


@pytest.mark.parametrize("hook", [Hook.BEFORE_MERGE, Hook.AFTER_MERGE])
def test_a_refusal_by_another_app_undoes_everything(
    teacher, learner, listed, sentence, group, monkeypatch, hook
):
    play.start_hit(learner), play.start_hit(listed)
    learner.groups.add(group)
    monkeypatch.setitem(registry._HOOKS, hook, [*registry._HOOKS[hook], f"{__name__}.refuse"])
    assert "Not today." in teacher.post(MERGE).text
    assert (learner.hits.count(), listed.hits.count(), group.learners.get()) == (1, 1, learner)


def test_the_preview_says_why_a_merge_would_be_refused(teacher, learner, listed, assignment):
    for each in (learner, listed):
        Essay.objects.create(assignment=assignment, learner=each, text="My trip.")
    assert "Merge them" in teacher.get(MERGE).text
    for each in (learner, listed):
        set_mark(each.essays.get(), 12, None)
    page = teacher.get(MERGE).text
    assert "Both have a marked essay" in page
    assert "Merge them" not in page


def give_a_row_of_every_table(learner, group, sentence, assignment):
    play_a_round(learner)
    learner.groups.add(group)
    learner.invitations.create(course=learner.course, expires_at=timezone.now())
    learner.aliases.create(kind="canvas", value="7")
    learner.reports.create(sentence=sentence)
    learner.readings.create(
        text=sentence.text, page=1, plan=[], words=5, foreign_words=1, expected_misses=0
    )
    Forecast.objects.create(
        learner=learner, text=sentence.text, understood=0.5, foreign_share=0.5, hardest=[]
    )
    PendingHit.objects.create(
        job=enqueue(IMPORT_JOB, learner.course), learner=learner, number=0, row={}
    )
    hand_in(Essay(assignment=assignment, learner=learner, text=f"The trip of {learner}."))
    learner.essay_drafts.create(assignment=assignment, text=f"A draft by {learner}.")
    learner.essay_uploads.create(assignment=assignment, file_name="trip.txt", file=b"A trip.")
    learner.extensions.create(assignment=assignment, due_at=timezone.now())
    GradebookEntry.objects.create(assignment=assignment, learner=learner)
    Act.objects.record(Act.Kind.EXPORT, None, learner=learner)
    platform, _ = Platform.objects.get_or_create(name="Moodle")
    deployment, _ = platform.deployments.get_or_create(external_id="1")
    context, _ = deployment.contexts.get_or_create(course=learner.course)
    column, _ = context.columns.get_or_create(kind="essay", activity_id=assignment.pk)
    column.grades.create(learner=learner)


def test_two_learners_who_have_everything_are_merged(
    teacher, learner, listed, group, sentence, assignment
):
    for each in (learner, listed):
        give_a_row_of_every_table(each, group, sentence, assignment)
    assert [each.name for each in dependents_of(learner) if not each.rows.exists()] == []

    assert "now one learner" in teacher.post(MERGE, follow=True).text
    assert listed.essays.get().versions.count() == 2
    for rows in (listed.hits, listed.reports, listed.readings, listed.essay_drafts):
        assert rows.count() == 2
    assert teacher.get(listed.get_absolute_url()).status_code == 200
    own = signed_in(learner.user)
    pages = [own.get(hit.get_absolute_url(), follow=True) for hit in listed.hits.all()]
    assert [page.status_code for page in pages] == [200, 200]
