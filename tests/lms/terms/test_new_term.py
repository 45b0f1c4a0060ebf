"""A new term archives the learners and their work, and keeps the rest."""

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError

from comprehension.models import Hit, Sentence
from comprehension.models.reading import Reading
from comprehension.texts import shelf
from comprehension.texts.registration import LINK_JOB
from essays.models import Essay
from essays.training import train
from essays.writing.scales import own_scales
from essays.writing.submitting import submit
from lms.jobs import newest_job
from lms.models import Course
from lms.models.acts import Act
from lms.terms import start_new_term
from tests.helpers import api_for, blamed_fields, signed_in
from tests.lms.people.test_races import together

PAGE = "/courses/german/settings/new-term/"
API = "/api/v1/courses/german/"


def live():
    return Course.objects.get(slug="german")


def everything():
    models = [each for each in apps.get_models() if each._meta.app_label != "sessions"]
    return {each: list(each._base_manager.order_by("pk").values()) for each in models}


def test_the_new_term_keeps_the_material_at_its_addresses(
    archive, sentence, assignment, instructor
):
    course = live()
    assert (course.title, course.archived_at, archive.title) == (
        "German 1",
        None,
        "German 1 (Autumn)",
    )
    assert (course.texts.get(), course.assignments.get()) == (sentence.text, assignment)
    assert Sentence.objects.get(text__course=course) == sentence
    assert (course.synonyms.count(), list(own_scales(course))) == (1, [assignment.scale])
    assert list(course.instructors.all()) == list(archive.instructors.all()) == [instructor]


def test_the_new_term_has_no_learner_work_or_due_date(archive, sentence, assignment):
    course = live()
    of_last_term = [course.learners, course.groups, course.invitations, sentence.hits]
    of_last_term += [sentence.reports, sentence.text.readings, assignment.essays]
    of_last_term += [assignment.group_dates, assignment.extensions]
    assert not any(rows.exists() for rows in of_last_term)
    assert not archive.invitations.open().exists()
    newcomer = course.learners.create(external_id="l1")
    assert not submit(course.assignments.get(), newcomer, "My own journey.").is_late


def test_last_terms_work_points_only_at_the_archive(archive, sentence):
    shelf.delete(live().texts.get())
    live().assignments.all().delete()
    kept, essay = Sentence.objects.get(), Essay.objects.get()
    assert (kept.wording, kept.text.course) == (sentence.wording, archive)
    assert (Hit.objects.get().sentence, Reading.objects.get().plan[0][0]) == (kept, kept.pk)
    assert (essay.assignment.course, essay.release.value) == (archive, 14)
    assert essay.assignment.due_at == essay.assignment.group_dates.get().due_at
    assert archive.synonyms.count() == 1


def test_last_terms_marks_go_on_teaching_the_scale(archive, assignment, monkeypatch):
    def stop(essays, progress):
        raise LookupError([essay.mark.value for essay in essays])

    monkeypatch.setattr("essays.training.marked_essays", stop)
    with pytest.raises(LookupError, match="14"):
        train(live().scales.get(), "full", None, print)


def test_a_text_that_was_being_linked_is_linked_in_the_new_term(term, sentence):
    Sentence.objects.update(links="")
    shelf.link_the_rest(sentence.text)
    course, archive = start_new_term(term)
    assert newest_job(course, LINK_JOB, sentence.text_id).is_active
    assert newest_job(archive, LINK_JOB, sentence.text_id) is None


def test_it_applies_whole_or_not_at_all(term, monkeypatch):
    before = everything()
    monkeypatch.setattr("essays.copying.repoint", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        start_new_term(term)
    assert everything() == before


def test_a_teacher_starts_it_from_the_settings_and_a_second_click_does_nothing(term, instructor):
    teacher, form = signed_in(instructor), {"name": "Autumn", "term": term.pk}
    assert PAGE in teacher.get("/courses/german/settings/").text
    assert "1 learner," in teacher.get(PAGE).text
    assert "The new term has begun" in teacher.post(PAGE, form, follow=True).text
    assert "no term to end" in teacher.get(PAGE).text
    live().learners.create(external_id="early-bird")
    assert teacher.post(PAGE, form).url == "/courses/german/"
    assert Course.objects.count() == 2
    assert Act.objects.get(kind=Act.Kind.NEW_TERM).user == instructor


def test_only_a_teacher_starts_it(term, learner, outsider, staff):
    for user in (learner.user, outsider, staff):
        assert signed_in(user).post(PAGE, {"name": "x", "term": term.pk}).status_code == 404


@pytest.mark.django_db(transaction=True)
def test_clicks_at_the_same_moment_make_one(course, learner, sentence):
    assert sum(map(bool, together(lambda _: start_new_term(live())))) == 1
    assert (Course.objects.count(), Sentence.objects.count()) == (2, 2)


def test_long_names_fit_and_each_archive_has_its_own_slug(db):
    course = Course.objects.create(slug="g" * 50, title="G" * 200, language="de")
    for _ in range(2):
        course.learners.create(external_id="l1")
        course, archive = start_new_term(course, "n" * 60)
        archive.full_clean()
    assert (course.slug, Course.objects.count()) == ("g" * 50, 3)


def test_the_api_starts_it_and_its_key_reaches_both_terms(term, api, assignment):
    assert api_for(term, is_read_only=True).post(f"{API}terms/").status_code == 403
    assert blamed_fields(api.post(f"{API}terms/", {"name": "n" * 61}, format="json")) == ["name"]
    once = {"format": "json", "headers": {"Idempotency-Key": "autumn"}}
    reply, retry = (api.post(f"{API}terms/", {"name": "Autumn"}, **once) for _ in range(2))
    assert (reply.status_code, reply.json()) == (retry.status_code, retry.json())
    assert (reply.status_code, reply.json()["course"]) == (201, "german")
    assert api.post(f"{API}terms/").json()["code"] == "no_learners"

    earlier = f"/api/v1/courses/{reply.json()['archive']}/"
    assert api.get(f"{API}learners/").json()["results"] == []
    assert api.get(f"{API}assignments/journey/").status_code == 200
    assert len(api.get(f"{earlier}essays/").json()["results"]) == 1
    assert api.post(f"{earlier}terms/").json()["code"] == "archived"


def test_work_that_began_before_the_term_ended_is_refused(term, learner, assignment):
    late = term.learners.create(external_id="late")
    term.assignments.update(accepts_late=True)
    stale = term.assignments.get()
    start_new_term(term)
    with pytest.raises(ValidationError):
        submit(stale, late, "Just too late.")
    with pytest.raises(ValidationError, match="term has ended"):
        shelf.add(term, "Late", [Sentence(foreign="Hallo .")])
    assert Essay.objects.count() == 1
