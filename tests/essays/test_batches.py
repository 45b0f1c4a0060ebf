"""Each essay is analysed once, whichever workers run and whatever becomes of the messages."""

import subprocess
import sys
from datetime import timedelta

import pytest
from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from essays import batches, scoring
from essays.apps import ANALYSE_JOB
from essays.engine.gaming.padding import trim
from essays.marking.marks import set_mark
from essays.models import Score, StoredAnalysis, StoredAppraisal
from essays.writing.handing_in import store_essay
from lms import jobs
from lms.models import Job
from tests.essays.classroom import API, write
from tests.helpers import ESSAYS, command, signed_in, work


def queued_batches():
    return list(Job.objects.filter(kind=ANALYSE_JOB, state="queued").order_by("pk"))


def test_a_class_is_analysed_in_batches_and_appraised_once(assignment, analysed, monkeypatch):
    passes, appraise = [], scoring.appraise
    monkeypatch.setattr(scoring, "appraise", lambda *a: passes.append(len(a[0])) or appraise(*a))
    for row in ESSAYS[:30]:
        write(assignment, row["text"])
    assert len(queued_batches()) >= 4
    for batch in queued_batches():  # Each message comes twice, and scoring is never kept waiting.
        for job in [batch, batch]:
            jobs.run(job.pk)
        jobs.run(Job.objects.exclude(kind=ANALYSE_JOB).get(state="queued").pk)
    work()
    assert (len(analysed), passes, StoredAppraisal.objects.count()) == (30, [30], 30)


def test_workers_take_different_batches_at_once_but_never_the_same(marked, analysed, monkeypatch):
    first, *others = queued_batches()
    analyse, taken = batches.analyse, []

    def meanwhile(texts):
        monkeypatch.setattr(batches, "analyse", analyse)
        twin = jobs.enqueue(ANALYSE_JOB, first.predictor, part=first.part)
        taken.extend(jobs.run(job.pk) for job in [twin, *others])
        return analyse(texts)

    monkeypatch.setattr(batches, "analyse", meanwhile)
    work()
    assert taken == [False] + [True] * len(others)
    assert len(analysed) == 14


def test_training_waits_for_a_batch_under_way_and_takes_over_a_lost_one(
    marked, analysed, monkeypatch
):
    busy = Job.objects.filter(pk=queued_batches()[0].pk)
    busy.update(state="running", attempt=1, heartbeat_at=timezone.now())
    analysed_before_waiting = []

    def its_worker_dies(seconds):
        analysed_before_waiting.append(len(analysed))
        busy.update(heartbeat_at=timezone.now() - 2 * jobs.STALE_AFTER)

    monkeypatch.setattr(jobs.time, "sleep", its_worker_dies)
    for _ in range(2):
        command("train", "essays", "--scale=twenty")
    assert analysed_before_waiting[0] < len(analysed) == 14


def test_a_failing_batch_does_not_hold_up_the_class_and_is_tried_later(marked, monkeypatch):
    def fail(texts):
        raise OSError("No encoder.")

    with monkeypatch.context() as broken:
        broken.setattr(batches, "analyse", fail)
        jobs.run(queued_batches()[0].pk)
    work()
    assert 0 < StoredAppraisal.objects.count() < 14
    Job.objects.update(finished_at=timezone.now() - jobs.RETRY_AFTER)
    scoring.catch_up()
    work()
    assert StoredAppraisal.objects.count() == 14


@pytest.mark.parametrize("ending", ["raises", "crashes"])
def test_the_class_is_appraised_at_once_when_its_last_batch_fails(marked, monkeypatch, ending):
    def fail(texts):
        raise OSError("No encoder.")

    *earlier, last = queued_batches()
    for job in earlier:
        jobs.run(job.pk)
    jobs.run(Job.objects.exclude(kind=ANALYSE_JOB).get().pk)
    assert not StoredAppraisal.objects.exists()
    if ending == "raises":
        monkeypatch.setattr(batches, "analyse", fail)
    else:
        long_ago = timezone.now() - 2 * jobs.STALE_AFTER
        crashed = {"state": "running", "attempt": jobs.MAX_ATTEMPTS, "heartbeat_at": long_ago}
        Job.objects.filter(pk=last.pk).update(**crashed)
        jobs.sweep()
    work()
    assert 0 < StoredAppraisal.objects.count() == StoredAnalysis.objects.count() < 14


@pytest.fixture
def unreadable(marked, monkeypatch):
    essay, analyse = marked[3], batches.analyse

    def choke(texts):
        if trim(essay.text).text in texts:
            raise RuntimeError("boom")
        return analyse(texts)

    monkeypatch.setattr(batches, "analyse", choke)
    return essay


def test_an_essay_that_raises_is_named_and_spares_its_batch(unreadable):
    work()
    assert StoredAppraisal.objects.count() == 13
    error = Job.objects.get(state="failed").error
    assert error.startswith(f"Essay {unreadable.pk} could not be read (RuntimeError in test_")


def test_an_essay_that_raises_stops_training_only_if_it_is_marked(unreadable):
    with pytest.raises(CommandError, match=f"Essay {unreadable.pk} could not be read"):
        command("train", "essays", "--scale=twenty")
    set_mark(unreadable, None, by=None)
    StoredAnalysis.objects.all().delete()
    command("train", "essays", "--scale=twenty")
    assert Score.objects.count() == 13


def test_a_release_that_trims_differently_analyses_only_what_that_changes(
    assignment, analysed, monkeypatch
):
    essays = [write(assignment, row["text"]) for row in ESSAYS[:3]]
    work()
    shorter = essays[0].text[:200]
    monkeypatch.setattr(batches, "APPRAISAL_VERSION", batches.APPRAISAL_VERSION + 1)
    monkeypatch.setattr(
        batches, "trim", lambda text, prompt: trim(text.replace(essays[0].text, shorter), prompt)
    )
    scoring.catch_up()
    work()
    assert analysed[3:] == [trim(shorter).text]


def test_a_later_batch_hides_no_failed_or_running_one_from_staff(assignment, staff):
    write(assignment, "Hello.")
    predictor = queued_batches()[0].predictor
    Job.objects.all().delete()

    def page_after(part, state, **fields):
        predictor.jobs.create(kind=ANALYSE_JOB, part=part, state=state, **fields)
        return signed_in(staff).get(f"/admin/essays/scale/{assignment.scale_id}/change/").text

    page_after(1, "failed", error="First went wrong", finished_at=timezone.now())
    page_after(2, "failed", error="Long gone", finished_at=timezone.now() - timedelta(days=2))
    page_after(3, "running", stage="Third is at work")
    page = page_after(4, "succeeded")
    assert all(words in page for words in ("First went wrong", "Third is at work", " data-live>"))
    assert "Long gone" not in page
    Job.objects.filter(state="running").update(state="succeeded")
    page = page_after(1, "succeeded")
    assert not any(words in page for words in ("First went wrong", " data-live>"))
    page_after(5, "queued")
    assert page_after(6, "queued").count("Waiting for a worker") == 1


def test_an_essay_deleted_during_its_analysis_leaves_nothing(assignment, monkeypatch):
    essay, analyse = write(assignment, "Hello there."), batches.analyse
    monkeypatch.setattr(batches, "analyse", lambda texts: essay.delete() and analyse(texts))
    work()
    assert not StoredAnalysis.objects.exists()
    assert not Job.objects.exclude(state="succeeded").exists()


def test_an_edited_prompt_appraises_again_and_analyses_only_what_it_changes(
    api, assignment, analysed
):
    essays = [write(assignment, row["text"]) for row in ESSAYS[:3]]
    work()
    api.patch(f"{API}/assignments/journey/", {"prompt": essays[0].text})
    work()
    assert "copy of the prompt" in StoredAppraisal.objects.get(essay=essays[0]).flags
    assert len(analysed) == 4


def test_a_web_process_loads_no_encoder():
    code = (
        "import sys, lms.wsgi, lms.urls, essays.marking.panels, essays.scoring, essays.training;"
        "essays.scoring.prompt_key('');"
        "sys.exit(bool({'spacy', 'torch', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=settings.BASE_DIR).returncode == 0


@pytest.mark.parametrize(("module", "step"), [(batches, "analyse"), (scoring, "appraise")])
def test_a_job_stores_nothing_for_a_text_that_was_replaced_meanwhile(
    assignment, analysed, monkeypatch, module, step
):
    essay, usual = write(assignment, ESSAYS[0]["text"]), getattr(module, step)

    def meanwhile(*arguments):
        monkeypatch.setattr(module, step, usual)
        store_essay(assignment, essay.learner, "My trip was short.", by=None)
        return usual(*arguments)

    monkeypatch.setattr(module, step, meanwhile)
    while getattr(module, step) is meanwhile:
        jobs.run(Job.objects.filter(state="queued").earliest("pk").pk)
    assert (StoredAnalysis.objects.count(), StoredAppraisal.objects.count()) == (0, 0)
    work()
    assert (analysed[1:], StoredAppraisal.objects.count()) == (["My trip was short."], 1)
