from datetime import timedelta

import pytest
from django.utils import timezone

from comprehension.game.reports import report_translation
from comprehension.reading import pages
from essays.marking.marks import set_comment, set_mark
from essays.marking.outcomes import outcomes
from essays.marking.releasing import release
from essays.models import Essay
from essays.writing.drafts import switch_to
from essays.writing.handing_in import hand_in, keep_current_version
from lms.cohorts import Cohort
from lms.lti.launching.members import Member, admit
from lms.lti.models.launches import Context, Role
from lms.lti.models.platforms import Platform
from tests.comprehension.insights.playing import play_through
from tests.helpers import ESSAYS


@pytest.fixture
def lms_course(course):
    platform = Platform.objects.create(name="Moodle", issuer="https://lms.example", client_id="c")
    deployment = platform.deployments.create(external_id="1")
    return Context.objects.create(deployment=deployment, external_id="1", course=course)


@pytest.fixture
def busy(course, lms_course, instructor, sentence, assignment):
    """Makes a learner from the LMS who has done everything, and left a word in all of it."""

    def make(word):
        member = Member(f"sub-{word}", Role.LEARNER, f"Ada {word}", f"{word}@school.example")
        learner = course.learners.get(user=admit(lms_course, [member])[member.subject])
        learner.groups.add(course.groups.get_or_create(name="9a")[0])
        learner.aliases.create(kind="canvas", value=word)
        learner.invitations.create(course=course, expires_at=timezone.now())

        play_through(learner, sentence, kalte=word)
        report_translation(learner, sentence, None, f"It means {word}.")
        reading = pages.open_page(learner, sentence.text, 1, [sentence])
        reading.clicks.create(place=0, token=2, foreign="kalte", reference="cold")

        text = f"{ESSAYS[-1]['text']} I saw a {word}."
        essay = hand_in(Essay(assignment=assignment, learner=learner, text=text))
        keep_current_version(essay)
        essay.versions.update(file_name=f"{word}.txt", file=text.encode())
        switch_to(assignment, learner, f"A draft on the {word}.")
        assignment.uploads.create(learner=learner, text=word, file_name="a.txt", file=word.encode())
        assignment.extensions.create(learner=learner, due_at=timezone.now() + timedelta(days=1))
        set_mark(essay, 13, instructor)
        set_comment(essay, f"Good use of {word}.", instructor)
        [offer] = outcomes(Essay.objects.filter(pk=essay.pk), assignment.scale)
        release(Cohort(course), assignment, instructor, marks=[offer.token])
        column, _ = lms_course.columns.get_or_create(kind="essay", activity_id=assignment.pk)
        column.grades.create(
            learner=learner, person=learner.user.lti_person, score=13, comment=word
        )
        return learner

    return make
