"""A course that a simulated LMS opens, with workers and a clock that the test drives."""

from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

from django.utils import timezone

from essays.marking import releasing
from essays.marking.marks import set_comment, set_mark
from essays.marking.outcomes import outcomes
from essays.models import Essay
from lms import jobs, registry
from lms.cohorts import Cohort
from lms.lti.grades import outbox, scores
from lms.lti.grades.registration import SEND_JOB
from lms.lti.launching.members import Member, admit
from lms.lti.models.grades import Grade
from lms.lti.models.launches import Role
from lms.models import Job


class Killed(BaseException):
    """The worker's process ends, so nothing of ours can handle it."""


class Clock:
    def __init__(self):
        self.ahead, self._now = timedelta(), timezone.now

    def now(self):
        return self._now() + self.ahead


class School:
    def __init__(self, lms, context, assignment, clock):
        self.lms, self.context, self.assignment, self.clock = lms, context, assignment, clock
        self.course = context.course

    def enrol(self, subject):
        self.lms.enrol(subject, context=self.context.external_id)
        user = admit(self.context, [Member(subject, Role.LEARNER, subject.title())])[subject]
        return self.course.learners.get(user=user)

    def essay_by(self, learner):
        learner = self.enrol(learner) if isinstance(learner, str) else learner
        return Essay.objects.create(assignment=self.assignment, learner=learner, text="Hello.")

    def launch(self, name="link-1", column=None, kind="essay", activity_id=None):
        """Someone opens a link, to which the LMS may have given a column."""
        fields = {
            "title": name,
            "kind": kind,
            "activity_id": self.assignment.pk if activity_id is None else activity_id,
            "line_item_url": column.url if column else "",
        }
        link, _ = self.context.links.update_or_create(external_id=name, defaults=fields)
        outbox.link_launched(link)
        return link

    def graded_link(self, name="link-1", maximum=20, **activity):
        """Gives its column in the LMS."""
        item = {"scoreMaximum": maximum, "resourceLinkId": name}
        column = self.lms.gradebook.add_column(self.context.external_id, **item)
        self.launch(name, column, **activity)
        self.work()
        return column

    def release(self, essay, mark, comment=""):
        set_mark(essay, mark, by=None)
        set_comment(essay, comment, by=None)
        self.release_all(pk=essay.pk)

    def release_all(self, **which):
        offers = outcomes(self.assignment.essays.filter(**which), self.assignment.scale)
        tokens = [each.token for each in offers]
        releasing.release(Cohort(self.course), self.assignment, None, marks=tokens)

    def withdraw(self, essay):
        releasing.withdraw(Cohort(self.course), self.assignment, [str(essay.pk)], None)

    def work(self):
        """What the `lms` worker would do, including jobs that a dead one left."""
        active = Job.objects.filter(kind=SEND_JOB, state__in=Job.ACTIVE).order_by("pk")
        while any(jobs.run(pk) for pk in active.values_list("pk", flat=True)):
            pass

    def wait(self, **time):
        self.clock.ahead += timedelta(**time)
        jobs.sweep()
        registry.call(registry.Hook.SWEEP)
        self.work()

    def crash(self, *, after_sending):
        with self.around_the_next_score(_die, is_after=after_sending):
            try:
                self.work()
            except Killed:
                return

    @contextmanager
    def around_the_next_score(self, action, *, is_after=False):
        post, pending = scores.post, [action]

        def interrupted(*arguments):
            if pending and not is_after:
                pending.pop()()
            post(*arguments)
            if pending:
                pending.pop()()

        with patch.object(scores, "post", interrupted):
            yield

    @property
    def column(self):
        return self.context.columns.get()

    def grade(self, subject):
        return Grade.objects.get(column__context=self.context, person__subject=subject)


def given(column):
    """Each score that the LMS accepted, in order. None cleared the grade."""
    return [score.get("scoreGiven") for score in column.scores]


def _die():
    raise Killed
