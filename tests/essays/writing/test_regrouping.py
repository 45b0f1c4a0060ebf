from datetime import timedelta

from django.utils import timezone

from essays.models import Essay
from essays.writing.handing_in import store_essay
from lms.people.learners import delete_group, regroup


def test_lateness_follows_a_learners_groups(assignment, learner):
    now, day = timezone.now(), timedelta(days=1)
    assignment.due_at = now - day
    assignment.save()
    group = learner.course.groups.create(name="Evening class")
    assignment.group_dates.create(group=group, due_at=now + day)
    assert store_essay(assignment, learner, "My trip.", handed_in_at=now, by=None)[0].is_late
    regroup(group, joining=[learner.pk])
    assert not Essay.objects.get().is_late
    delete_group(group)
    assert Essay.objects.get().is_late
