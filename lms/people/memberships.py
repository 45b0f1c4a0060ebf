"""Who is in which group, for many learners at once.

The API shows a learner with their groups' names, so each change here moves their `updated_at`.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models.signals import m2m_changed, post_save, pre_delete

from lms.models import Course, Group, Learner

Membership = Learner.groups.through


def groups_named(course: Course, names: Iterable[str]) -> dict[str, Group]:
    """The group for each name, in any letter case, made if need be. Lock the course first."""
    names = list(dict.fromkeys(names))
    exact = {group.name: group for group in course.groups.all()} if names else {}
    alike = {name.casefold(): group for name, group in exact.items()}
    for name in names:
        alike.setdefault(name.casefold(), Group(course=course, name=name))
    Group.objects.bulk_create(group for group in alike.values() if group.pk is None)
    return {name: exact.get(name) or alike[name.casefold()] for name in names}


def place(course: Course, wanted: dict[int, set[int]], *, and_no_others: bool) -> set[int]:
    """Puts learners in groups, both by ID. Returns those for whom that was a change."""
    rows = Membership.objects.filter(group__course=course, learner__in=list(wanted))
    stored = {
        (learner, group): pk for pk, learner, group in rows.values_list("pk", "learner", "group")
    }
    pairs = {(learner, group) for learner, groups in wanted.items() for group in groups}
    joining = pairs - stored.keys()
    leaving = stored.keys() - pairs if and_no_others else set()
    Membership.objects.filter(pk__in=[stored[pair] for pair in leaving]).delete()
    Membership.objects.bulk_create(
        (Membership(learner_id=learner, group_id=group) for learner, group in sorted(joining)),
        ignore_conflicts=True,
    )
    moved = {learner for learner, _ in joining | leaving}
    Learner.objects.filter(pk__in=moved).touch()
    return moved


def track_changes() -> None:
    """For those made one at a time, wherever that is: a page, a merge or the admin."""
    m2m_changed.connect(_touch_moved, sender=Membership)
    post_save.connect(_touch_members, sender=Group)
    pre_delete.connect(_touch_members, sender=Group)


def _touch_moved(instance: Group | Learner, action: str, pk_set: Any, **_: Any) -> None:
    if action != "pre_clear" and not (action in ("post_add", "post_remove") and pk_set):
        return
    if isinstance(instance, Learner):
        Learner.objects.filter(pk=instance.pk).touch()
    elif pk_set:
        Learner.objects.filter(pk__in=pk_set).touch()
    else:
        _touch_members(instance)


def _touch_members(instance: Group, created: bool = False, **_: Any) -> None:
    if not created:
        Learner.objects.filter(groups=instance).touch()
