"""Each essay is analysed once, whichever workers run and whatever becomes of the messages."""

import subprocess
import sys

from django.conf import settings
from django.utils import timezone

from essays import batches, scoring
from essays.apps import ANALYSE_JOB
from essays.models import StoredAnalysis, StoredAppraisal
from lms import jobs
from lms.models import Job
from tests.essays.classroom import API, write
from tests.helpers import ESSAYS, command, work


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
        "import sys, lms.wsgi, lms.urls, essays.panels, essays.scoring, essays.training;"
        "essays.scoring.analysis_key('');"
        "sys.exit(bool({'spacy', 'torch', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=settings.BASE_DIR).returncode == 0
