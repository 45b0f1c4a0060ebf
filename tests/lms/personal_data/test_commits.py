"""Erasures that really commit, each on a connection of its own."""

from pathlib import Path

import pytest
from django.db import connection

from lms import jobs
from lms.models import Job, Learner
from lms.models.acts import Act
from lms.personal_data.erasure import erase
from tests.lms.people.test_races import together

pytestmark = pytest.mark.django_db(transaction=True)


def test_erasures_that_arrive_together_happen_once_each_and_share_a_job(course, assignment):
    learners = [course.learners.create(external_id=f"l{number}") for number in range(2)]
    for learner in learners:
        assignment.essays.create(learner=learner, text="Hello.")
    done = list(filter(None, together(lambda number: erase(learners[number % 2], None))))
    assert [job.pk for job in done] == [Job.objects.get(kind="erase").pk] * 2
    assert (Learner.objects.count(), Act.objects.count()) == (0, 2)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It reads SQLite's files.")
def test_their_text_is_gone_from_the_databases_files(learner, assignment):
    def stored():
        file = Path(connection.settings_dict["NAME"])
        return b"".join(each.read_bytes() for each in file.parent.glob(f"{file.name}*"))

    assignment.drafts.create(learner=learner, text="A pangolin. " * 1000)
    job = erase(learner, None)
    assert b"pangolin" in stored()
    jobs.run(job.pk)
    assert b"pangolin" not in stored()
