import pytest

from essays.marking.marks import set_mark
from essays.models import Essay, Mark
from essays.models.results import Comment
from tests.lms.imports.files import workbook
from tests.lms.imports.teacher import preview_of


def marks():
    return dict(Essay.objects.values_list("text", "mark__value"))


def test_writers_from_outside_train_the_model_without_joining(upload, course, ana):
    table = workbook(
        Marks=[
            ["Name", "Essay", "Mark (out of 20)", "Comment"],
            ["López, Ana", "By train.", 14.0, "Good."],
            ["Old Pupil", "By boat.", 0, ""],
            ["", "On foot.", "12/20", ""],
            ["", "By air.", "", ""],
            ["Average", "", 8.7, ""],
        ]
    )
    preview = upload("marked", table)
    assert "1 essay will count as this class's own work" in preview.said
    preview.finish()
    assert marks() == {"By train.": 14, "By boat.": 0, "On foot.": 12, "By air.": None}
    assert (ana.essays.get().text, Comment.objects.get().text) == ("By train.", "Good.")
    assert list(course.learners.filter(is_active=True)) == [ana]
    again = upload("marked", table)
    again.finish()
    assert (again.states, course.learners.count()) == (["same"] * 4, 4)


def test_criteria_and_decimal_commas(upload, assignment):
    scale = assignment.scale
    scale.step, scale.criteria = 0.5, ["Grammar", "Ideas"]
    scale.save()
    table = "text;grammar;ideas\nBy train.;12,5;14\n"
    upload("marked", table).finish()
    mark = Mark.objects.get()
    assert (mark.value, mark.criteria) == (13.25, {"Grammar": 12.5, "Ideas": 14})
    assert upload("marked", table).states == ["same"]


def test_labels_are_read_in_any_case(upload, labelled):
    preview = upload("marked", "text,level\nBy train.,b2\nBy boat.,2\n")
    assert preview.states == ["add", "problem"]
    preview.answer(all="out").finish()
    assert marks() == {"By train.": 2}


def test_each_bad_row_is_named_with_its_cause(upload):
    preview = upload("marked", "text,mark\nBy train.,21\nBy boat.,good\n...,3\nBy air.,3,4\n")
    assert preview.states == ["problem"] * 4
    for cause in ("“21” is not on the scale", "“good” is not a number", "no words", "more cells"):
        assert cause in preview.said


def test_a_different_mark_is_replaced_only_if_the_teacher_says_so(upload, ana):
    table = "learner,text,score\ns1,By train.,14\n"
    upload("marked", table).finish()
    set_mark(ana.essays.get(), 16, None)
    preview = upload("marked", table)
    assert (preview.states, "16 → 14" in preview.said) == (["problem"], True)
    preview.answer(overwrite="on").finish()
    assert marks() == {"By train.": 14}
    assert upload("marked", table.replace("train", "boat")).states == ["problem"]


def test_an_essays_number_is_not_taken_for_a_learners_id(upload, course):
    first = course.learners.create(external_id="1", name="Ana López")
    preview = upload("marked", "id,text,score\n1,By train.,14\n")
    assert preview.plan.items[0].learner is None
    preview.send({"column-learner id": "0"})
    preview.look().finish()
    assert first.essays.exists()


def test_two_essays_by_one_past_writer_can_both_be_kept(upload):
    table = "student id,text,mark\np1,By train.,14\np1,By boat.,9\n"
    upload("marked", table).answer(all="new").finish()
    assert (upload("marked", table).states, Essay.objects.count()) == (["same"] * 2, 2)


@pytest.mark.parametrize("writer", ["", "Old Pupil", "old@example.org"])
def test_a_row_that_comes_twice_is_noticed(upload, writer):
    preview = upload("marked", "name,text,mark\n" + f"{writer},By train.,14\n" * 2)
    assert preview.states == ["question"] * 2
    preview.answer(who_3="out").finish()
    assert Essay.objects.count() == 1


def test_a_mark_called_average_is_not_taken_for_a_closing_row(upload, assignment):
    scale = assignment.scale
    scale.labels = ["Poor", "Average", "Good"]
    scale.clean()
    scale.save()
    assert upload("marked", "mark,text\nAverage,We went north by train.\n").states == ["add"]


def test_a_past_writer_is_not_this_years_namesake(upload, instructor, course):
    upload("marked", "name,text,mark\nWei Li,By train.,14\n").finish()
    roster = "/courses/german/people/roster/"
    preview = preview_of(instructor, roster, "roster", "name,email\nWei Li,wei@example.org\n")
    assert preview.states == ["question"]
    preview.answer(who_2="new").finish()
    assert not course.learners.get(is_active=True).essays.exists()
    assert "Duplicate?" not in preview.client.get("/courses/german/learners/").text
