from essays.marking.marks import set_mark
from essays.models import Essay
from essays.writing.handing_in import hand_in

API = "/api/v1/courses/german"
LEVELS = ["A1", "A2", "B1", "B2", "C1", "C2"]
CRITERIA = ["Grammar", "Range"]


def write(assignment, text, mark=None, criteria=None, **learner):
    """Hand in an essay by a new learner."""
    learners = assignment.course.learners
    author = learners.create(external_id=f"w{learners.count()}", **learner)
    essay = hand_in(Essay(assignment=assignment, learner=author, text=text))
    set_mark(essay, mark, by=None, criteria=criteria)
    return essay


def ranking_of(api, assignment):
    return api.get(f"{API}/assignments/{assignment.slug}/ranking/").json()


def read(api, essay):
    return api.get(f"{API}/essays/{essay.pk}/").json()
