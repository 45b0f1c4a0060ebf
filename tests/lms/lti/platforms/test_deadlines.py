import pytest

from tests.essays.writing.pages import Tab, change, days
from tests.lms.lti.browsing import launched
from tests.lms.lti.linking.teacher import pick


@pytest.mark.parametrize(("in_lms", "here", "is_late"), [(-1, 1, False), (1, -1, True)])
def test_the_lmss_deadline_does_not_bind(lms, context, assignment, in_lms, here, is_late):
    change(assignment, is_written_here=True, prompt="Describe a journey.", due_at=days(here))
    due = days(in_lms).isoformat()
    custom = pick(lms, f"essay-{assignment.pk}")["custom"] | {"due_at": due}
    column = lms.gradebook.add_column(endDateTime=due)
    Tab(launched(lms, custom=custom, line_item=column.url)).press("hand_in", "My trip.")
    assert assignment.essays.get().is_late == is_late
