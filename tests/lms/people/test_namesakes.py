from lms.models import Learner
from lms.people.learners import change_learner
from tests.helpers import new_user, signed_in


def names():
    return [str(learner) for learner in Learner.objects.order_by("pk")]


def test_namesakes_are_told_apart_only_while_both_are_in_the_class(course, other_course):
    other_course.learners.create(external_id="far", name="Ada Example")
    course.learners.create(external_id="s1", name="Ada Example", email="ada@example.org")
    second = course.learners.create(external_id="s2", name="ada example")
    assert names() == ["Ada Example", "Ada Example (ada@example.org)", "ada example (s2)"]
    change_learner(second, groups=[], has_left=True)
    assert names() == ["Ada Example", "Ada Example", "ada example"]


def test_a_listed_learner_who_joins_by_link_is_pointed_out_and_keeps_the_schools_id(
    course, instructor
):
    course.learners.create(external_id="s1", name="Ada Example")
    course.learners.create(external_id="lg-1", name="Ada Example", user=new_user("ada"))
    teacher = signed_in(instructor)
    assert teacher.get("/courses/german/").text.count("May be listed twice") == 1
    assert teacher.get("/courses/german/learners/").text.count("/s1/merge/?with=lg-1") == 2
