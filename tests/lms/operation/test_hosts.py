"""Several hosts, each with a connection of its own. CI runs this on PostgreSQL too."""

import time
from contextlib import nullcontext

import pytest
from django.db import connection

from comprehension.insights.learning import learn_if_due
from lms import jobs, registry, schema
from lms.models import Job, Predictor
from lms.training import retrain_automatically
from tests.comprehension.insights.playing import tally
from tests.lms.people.test_races import together

pytestmark = pytest.mark.django_db(transaction=True)

rivals = []


def train(job, report):
    """While it runs, more data comes, and workers on other hosts get both runs' messages."""
    if not rivals:
        following = retrain_automatically(job.model)
        rivals.extend(together(lambda number: jobs.run((job, following)[number % 2].pk)))
    return lambda: None


def test_hosts_that_see_enough_play_start_one_run_and_none_beside_it(course, learner, monkeypatch):
    monkeypatch.setitem(registry.JOBS, "train", registry.JobKind(f"{__name__}.train", "training"))
    monkeypatch.setattr("lms.celery.send", lambda job_id, queue: None)
    rivals.clear()
    tally(learner, 10, rounds=20, days_ago=1)
    Predictor.objects.all().delete()
    together(lambda _: learn_if_due(course))
    first = Job.objects.get(kind="train")

    assert sum(together(lambda _: jobs.run(first.pk))) == 1
    assert rivals == [False] * 4
    assert jobs.run(Job.objects.get(kind="train", state="queued").pk)
    assert [job.state for job in Job.objects.filter(kind="train")] == ["succeeded"] * 2


def test_hosts_that_start_together_take_turns_to_migrate(monkeypatch):
    steps = []

    def migrate(*arguments, **options):
        steps.append("begin")
        time.sleep(0.05)
        steps.append("end")

    monkeypatch.setattr(schema, "call_command", migrate)
    monkeypatch.setattr(schema, "is_migrated", lambda: False)
    if connection.vendor == "postgresql":
        monkeypatch.setattr(schema, "FileLock", nullcontext)  # They share no disk.
    together(lambda _: schema.migrate())
    assert steps == ["begin", "end"] * 4
