from collections import defaultdict
from itertools import chain

from lms import registry
from lms.cohorts import Cohort
from lms.models import Learner


def needing_attention(cohort: Cohort) -> list[tuple[Learner, list[str]]]:
    """Each with the reasons. Those with the most to worry about come first."""
    concerns = defaultdict(list)
    for concern in chain.from_iterable(registry.call(registry.Hook.CONCERNS, cohort)):
        concerns[concern.learner].append(concern)
    learners = list(cohort.learners.filter(pk__in=concerns))
    learners.sort(key=lambda learner: -sum(each.urgency for each in concerns[learner.pk]))
    return [(learner, [each.reason for each in concerns[learner.pk]]) for learner in learners]
