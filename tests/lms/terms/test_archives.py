"""An earlier term is read-only, wherever one comes at it."""

import re

import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError
from django.test import Client
from django.urls import URLResolver, get_resolver

from comprehension.apps import CONTEXT_JOB
from comprehension.models import Sentence
from essays.models import Essay, StoredAppraisal
from essays.scoring import catch_up
from lms.models import Course, Job
from tests.helpers import api_for, command, signed_in


def routes(patterns, stem=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, stem + str(each.pattern))
        else:
            yield stem + str(each.pattern)


def pages_of(archive):
    """Every address below a course, with the archive's own rows in it."""
    learner = archive.learners.get()
    rows = {
        "slug": archive.slug,
        "learner_id": learner.external_id,
        "assignment_slug": "journey",
        "essay_id": learner.essays.get().pk,
        "text_id": archive.texts.get().pk,
        "sentence_id": learner.hits.get().sentence_id,
        "hit_id": learner.hits.get().pk,
        "group_id": archive.groups.get().pk,
        "extension": "csv",
    }
    return {
        "/" + re.sub(r"<\w+:(\w+)>", lambda name: str(rows.get(name[1], 1)), route)
        for route in routes(get_resolver().url_patterns)
        if route.startswith("courses/")
    }


def live_buttons(page):
    forms = BeautifulSoup(page.content, "html.parser").select("main form[method=post]")
    return [
        button.text.strip()
        for form in forms
        for button in form.select("button:not([disabled], [type=button], fieldset[disabled] *)")
    ]


def test_every_post_is_refused_and_outsiders_get_404(archive, instructor, learner, outsider):
    paths = pages_of(archive)
    clients = {403: signed_in(instructor), 404: signed_in(outsider), 302: Client()}
    assert len(paths) > 50
    for status, client in clients.items():
        assert {client.post(path).status_code for path in paths} == {status}
    refusal = signed_in(learner.user).post(f"/courses/{archive.slug}/write/journey/")
    assert "This term has ended" in refusal.text


def test_a_teacher_reads_every_page_and_meets_no_dead_button(archive, instructor):
    teacher = signed_in(instructor)
    Job.objects.all().delete()
    pages = {path: teacher.get(path) for path in pages_of(archive)}
    shown = {path: p for path, p in pages.items() if p.status_code == 200 and p.templates}
    assert len(shown) > 25
    assert [path for path, page in shown.items() if "This term ended on" not in page.text] == []
    assert {path: live_buttons(page) for path, page in shown.items() if live_buttons(page)} == {}
    assert not Job.objects.exclude(kind=CONTEXT_JOB).exists()  # That one only fills a cache.


def test_a_learner_reads_their_essay_and_cannot_play(archive, learner):
    own, stem = signed_in(learner.user), f"/courses/{archive.slug}"
    essay = own.get(f"{stem}/write/journey/")
    assert "Vienna" in essay.text
    assert live_buttons(essay) == []
    for path in ("play/", f"read/{archive.texts.get().pk}/"):
        assert "This term has ended" in own.get(f"{stem}/{path}", follow=True).text
    assert (learner.hits.count(), learner.readings.count()) == (1, 1)
    assert own.get("/courses/german/play/").status_code == 404


def test_earlier_terms_are_listed_apart(archive, instructor, learner):
    now, earlier = signed_in(instructor).get("/").text.split("Earlier terms")
    assert '"/courses/german/"' in now
    assert (archive.slug in now, archive.slug in earlier) == (False, True)
    now, earlier = signed_in(learner.user).get("/").text.split("Earlier terms")
    links = re.findall(rf"/courses/{archive.slug}/(\w+)", now + earlier)
    assert ("Autumn" in now, links) == (False, ["write"])


def test_the_admin_changes_nothing_but_who_teaches_it(archive, staff, learner):
    admin = signed_in(staff)
    rows = [learner, archive.groups.get(), archive.texts.get(), archive.assignments.get()]
    for row in [*rows, Essay.objects.get(), Sentence.objects.get(text__course=archive)]:
        page = f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}"
        assert admin.get(f"{page}/change/").status_code == 200
        assert admin.post(f"{page}/change/").status_code == 403
        assert row == learner or admin.post(f"{page}/delete/", {"post": "yes"}).status_code == 403
    added = admin.post("/admin/lms/group/add/", {"course": archive.pk, "name": "New"})
    assert "This term has ended" in added.text

    page = f"/admin/lms/course/{archive.pk}"
    assert admin.post(f"{page}/retrain/").status_code == 403
    admin.post(f"{page}/change/", {"title": "Other", "instructors": [staff.pk]})
    archive.refresh_from_db()
    assert (archive.title, archive.instructors.get()) == ("German 1 (Autumn)", staff)


def test_staff_can_delete_an_earlier_term_alone(archive, staff):
    signed_in(staff).post(f"/admin/lms/course/{archive.pk}/delete/", {"post": "yes"})
    course = Course.objects.get()
    assert (course.texts.count(), course.assignments.count(), Essay.objects.count()) == (1, 1, 0)


def test_a_learner_can_still_be_exported_and_erased(archive):
    api, stem = api_for(archive), f"/api/v1/courses/{archive.slug}/learners/l1"
    assert "Vienna" in api.get(f"{stem}/export/").text
    assert api.post(f"{stem}/erasure/").status_code == 202
    assert not Essay.objects.exists()


def test_commands_refuse_it(archive, table):
    texts = table("foreign,english,links\nHallo .,Hello .,0-0 1-1\n")
    for arguments in (["import_texts", texts], ["simulate_learners"], ["train", "comprehension"]):
        with pytest.raises(CommandError, match="term has ended"):
            command(*arguments, "--course", archive.slug)


def test_its_essays_are_not_scored_again(archive):
    Job.objects.all().delete()
    assert not StoredAppraisal.objects.exists()
    catch_up()
    assert not Job.objects.exists()
