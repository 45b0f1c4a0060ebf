import pytest
from django.core.exceptions import ValidationError

from essays.models import Mark, Scale
from tests.essays.classroom import API, LEVELS, write
from tests.helpers import blamed_fields, command, signed_in


@pytest.mark.parametrize(("mark", "fits"), [(1, True), (1.3, True), (1.35, False), (5.1, False)])
def test_a_scale_allows_only_its_steps(mark, fits):
    assert Scale(minimum=1, maximum=5, step=0.1).allows(mark) is fits


def test_labels_set_a_scales_numbers(api):
    scale = api.post(f"{API}/scales/", {"slug": "s", "title": "S", "labels": LEVELS}).json()
    assert (scale["minimum"], scale["maximum"], scale["step"]) == (0, 5, 1)


@pytest.mark.parametrize(
    ("fields", "blamed"),
    [
        ({}, ["minimum", "maximum"]),
        ({"minimum": False, "maximum": 5, "step": True}, ["minimum", "step"]),
        ({"labels": ["A"]}, ["labels"]),
        ({"labels": ["A", "a"]}, ["labels"]),
        ({"labels": "ABC"}, ["labels"]),
        ({"labels": LEVELS, "criteria": ["Two\nlines"]}, ["criteria"]),
        ({"labels": LEVELS, "criteria": [""]}, ["criteria.0"]),
    ],
)
def test_a_scale_that_makes_no_sense_is_refused(api, fields, blamed):
    reply = api.post(f"{API}/scales/", {"slug": "s", "title": "S"} | fields)
    assert blamed_fields(reply) == blamed


def test_marks_are_labels_in_any_case_and_stay_numbers(api, levelled):
    url = f"{API}/essays/{write(levelled, 'Hello.').pk}/mark/"
    for given in (" b2", "B2", 3):
        essay = api.put(url, {"mark": given}).json()
        assert (essay["mark"], essay["mark_label"]) == (3, "B2")
    assert "are A1, A2" in api.put(url, {"mark": "3"}).json()["mark"][0]


def test_a_number_that_is_also_a_label_is_not_taken_for_a_position(db):
    german_grades = Scale(labels=list("654321"))
    german_grades.clean()
    assert german_grades.read_mark("1") == 5
    with pytest.raises(ValidationError, match="as text"):
        german_grades.read_mark(1)


@pytest.mark.parametrize("given", [True, False, [1], {}, "", "nan", "inf", 10**400])
def test_what_is_not_a_mark_is_refused(api, assignment, given):
    reply = api.put(f"{API}/essays/{write(assignment, 'Hello.').pk}/mark/", {"mark": given})
    assert blamed_fields(reply) == ["mark"]


def test_the_overall_mark_is_given_or_else_the_criterias_mean(api, levelled):
    url = f"{API}/essays/{write(levelled, 'Hello.').pk}/mark/"

    def marks(body):
        essay = api.put(url, body).json()
        return [essay["mark"], *(criterion["mark_label"] for criterion in essay["criteria"])]

    assert marks({"criteria": {"grammar": "a2", "Range": "B1"}}) == [1.5, "A2", "B1"]
    assert marks({"mark": "C1"}) == [4, "A2", "B1"]
    assert marks({"mark": "A1", "criteria": {"Range": "A1"}}) == [0, None, "A1"]
    assert marks({"mark": None}) == [None, None, None]
    for body, why in [
        ({"criteria": {"Range": "A1"}}, "every criterion"),
        ({"criteria": {"Style": "A1"}}, "no criterion"),
        ({"mark": "A1", "criteria": {"Range": True}}, "Range: Marks on this scale"),
        ({}, "Give a mark"),
    ]:
        assert why in api.put(url, body).text
    assert not Mark.objects.exists()


@pytest.mark.parametrize(
    ("edit", "refusal"),
    [
        ({"maximum": 10}, "would not fit"),
        ({"minimum": -5, "maximum": 100}, None),
        ({"minimum": -0.5, "maximum": 20.5}, "would not fit"),
        ({"labels": LEVELS}, "labels must stay"),
        ({"step": 0.5, "criteria": ["Grammar"]}, None),
    ],
)
def test_a_numeric_scale_cannot_change_what_its_marks_mean(assignment, marked, edit, refusal):
    assert_edit(assignment.scale, edit, refusal)


@pytest.mark.parametrize(
    ("edit", "refusal"),
    [
        ({"labels": LEVELS[::-1]}, "labels must stay"),
        ({"labels": ["A0", *LEVELS]}, "labels must stay"),
        ({"labels": []}, "labels must stay"),
        ({"criteria": ["Grammar", "Words"]}, "marked on “Range”"),
        ({"labels": [*LEVELS, "Native"], "criteria": ["Style", "Range", "Grammar"]}, None),
    ],
)
def test_nor_can_a_scale_of_labels(levelled, edit, refusal):
    write(levelled, "Hello.", criteria={"Grammar": "A2", "Range": "B1"})
    assert_edit(levelled.scale, edit, refusal)


def test_a_stored_model_holds_its_scale_when_the_marks_are_gone(assignment, marked):
    command("train", "essays", "--scale=twenty")
    Mark.objects.all().delete()
    assert_edit(assignment.scale, {"maximum": 19}, "A model was trained")


def test_a_trained_scale_can_be_widened_and_staff_are_told_to_retrain(assignment, marked, staff):
    command("train", "essays", "--scale=twenty")
    form = {"title": "T", "slug": "t", "minimum": 0, "maximum": 25, "step": 1}
    url = f"/admin/essays/scale/{assignment.scale_id}/change/"
    reply = signed_in(staff).post(url, form | {"courses": assignment.course_id}, follow=True)
    assert "until you retrain" in reply.text
    assert Scale.objects.get().maximum == 25


@pytest.mark.parametrize("criteria", [{}, {"Grammar": None}])
def test_empty_criteria_do_not_take_a_mark_away(api, levelled, learner, criteria):
    essay = write(levelled, "Hello.", "B1")
    assert api.put(f"{API}/essays/{essay.pk}/mark/", {"criteria": criteria}).status_code == 400
    assert Mark.objects.get().value == 2
    new = {"assignment": "levels", "learner": "l1", "text": "Hello.", "criteria": criteria}
    assert api.post(f"{API}/essays/", new).status_code == 201


def assert_edit(scale, edit, refusal):
    vars(scale).update(edit)
    if refusal is None:
        scale.full_clean()
    else:
        with pytest.raises(ValidationError, match=refusal):
            scale.full_clean()


def test_staff_type_labels_and_criteria_one_to_a_line(staff, course):
    form = {"title": "T", "slug": "t", "courses": course.pk, "criteria": "Spelling, commas"}
    client = signed_in(staff)
    assert "or give labels" in client.post("/admin/essays/scale/add/", form).text
    client.post("/admin/essays/scale/add/", form | {"labels": "C\r\n B \r\n\r\nA"})
    scale = Scale.objects.get()
    assert (scale.labels, scale.criteria) == (["C", "B", "A"], ["Spelling, commas"])
    assert "C\nB\nA<" in client.get(f"/admin/essays/scale/{scale.pk}/change/").text


def test_a_scale_stays_shared_with_a_course_that_uses_it(assignment, other_course, staff):
    form = {"title": "T", "slug": "t", "minimum": 0, "maximum": 20, "courses": other_course.pk}
    reply = signed_in(staff).post(f"/admin/essays/scale/{assignment.scale_id}/change/", form)
    assert "still sets “A journey”" in reply.text
