import pytest
from django.template.loader import render_to_string
from hypothesis import given
from hypothesis import strategies as st

from essays.marking.marks import set_comment, set_mark
from essays.marking.outcomes import Outcome
from essays.models import Essay, Mark, Release, Scale, Score
from tests.essays.classroom import read, write
from tests.essays.marking.desk import (
    address,
    crowd,
    fields,
    flag,
    new_version,
    score,
    scored,
    soup,
    words,
)


@pytest.fixture
def url(assignment):
    return address("release", assignment)


def press(teacher, url, form):
    return teacher.post(url, fields(teacher.get(url), form), follow=True)


def released():
    return dict(Release.objects.values_list("essay", "value"))


def learners_view(essay):
    context = {"release": Release.objects.get(essay=essay), "assignment": essay.assignment}
    return render_to_string("essays/marking/released_mark.html", context)


def test_the_teachers_marks_go_out_without_the_models(teacher, assignment, url, api):
    own, estimated = scored(assignment, 15.2, mark=0), scored(assignment, 12.5)
    set_comment(own, "Try <again>.", None)
    rows = words(teacher.get(url), "#outcomes tbody")
    assert all(text in rows for text in ("0 Yours", "13 Model's likely 10.5 to 14.5"))
    assert "Released 1 mark of yours." in press(teacher, url, "#own-marks").text
    assert released() == {own.pk: 0}
    assert all(text in learners_view(own) for text in ("teacher's own", "Try &lt;again&gt;."))
    assert (read(api, own)["release"]["mark"], read(api, estimated)["release"]) == (0, None)


def test_an_estimate_goes_out_only_if_accepted_and_never_becomes_a_mark(teacher, levelled):
    essay = score(write(levelled, "Hello."), 2.4, {"Grammar": 2.6, "Range": -0.7})
    flag(scored(levelled, 3))
    write(levelled, "No score yet.")
    url = address("release", levelled)
    [token] = fields(teacher.get(url), "#outcomes")["accept"]
    teacher.post(url, {"release": token})
    assert not released()
    teacher.post(url, {"accept": token})
    assert Release.objects.values_list("essay", "value", "criteria", "model_version").get() == (
        *(essay.pk, 2, {"Grammar": 3, "Range": 0}, 1),
    )
    assert not Mark.objects.exists()
    assert all(text in learners_view(essay) for text in (">B1<", ">B2<", "computer's estimate"))
    assert "already released" in teacher.post(url, {"accept": token}, follow=True).text


@pytest.mark.parametrize(
    "change",
    [
        lambda essay: score(essay, 3),
        lambda essay: (new_version(essay.assignment.scale), score(essay, 12)),
        lambda essay: set_mark(essay, 12, None),
        lambda essay: set_comment(essay, "New.", None),
        lambda essay: Essay.objects.filter(pk=essay.pk).update(version=2),
        lambda essay: Essay.objects.filter(pk=essay.pk).update(
            learner=essay.assignment.course.learners.create(external_id="other")
        ),
        flag,
    ],
    ids=["score", "model", "mark", "comment", "text", "writer", "flag"],
)
def test_what_changed_after_it_was_shown_is_left_out(teacher, assignment, url, change):
    steady, moving = scored(assignment, 9), scored(assignment, 12)
    shown = fields(teacher.get(url), "#estimates")
    change(moving)
    scored(assignment, 15)  # It arrives too late to be named.
    assert "1 essay was left out" in teacher.post(url, shown, follow=True).text
    assert released() == {steady.pk: 9}


def test_a_groups_release_and_withdrawal_touch_no_other(teacher, assignment, url, group):
    member, other = (write(assignment, "Hello.", mark) for mark in (5, 6))
    group.learners.add(member.learner)
    for_group = address("release", assignment, group=group)
    teacher.post(for_group, fields(teacher.get(url), "#own-marks"))
    assert released() == {member.pk: 5}
    press(teacher, url, "#own-marks")
    teacher.post(for_group, {"withdraw": f"{member.pk} {other.pk} \0 {'9' * 30}"})
    assert released() == {other.pk: 6}


def test_a_released_estimate_stays_through_retraining_and_a_new_comment(teacher, assignment, url):
    essay = scored(assignment, 12)
    press(teacher, url, "#estimates")
    new_version(assignment.scale)
    score(essay, 4)
    assert not soup(teacher.get(url)).select("[name=accept], [name=release]")
    set_comment(essay, "Well done.", None)
    press(teacher, url, "#own-marks")
    assert Release.objects.values_list("value", "model_version", "comment").get() == (
        *(12, 1, "Well done."),
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda essay: set_mark(essay, "C1", None),
        lambda essay: set_mark(essay, "B1", None, {"Range": "C1"}),
        lambda essay: set_comment(essay, "New.", None),
    ],
    ids=["mark", "criterion", "comment"],
)
def test_a_change_after_release_shows_and_waits_for_another(teacher, levelled, change):
    essay = write(levelled, "Hello.", "B1", {"Range": "A2", "Grammar": "B2"})
    url = address("release", levelled)
    assert "changed since" not in press(teacher, url, "#own-marks").text
    before = learners_view(essay)
    change(essay)
    assert "changed since" in teacher.get(url).text
    assert learners_view(essay) == before
    assert "changed since" not in press(teacher, url, "#own-marks").text
    assert learners_view(essay) != before


def test_a_released_mark_that_is_taken_away_shows_as_changed(teacher, assignment, url):
    essay = write(assignment, "Hello.", 5)
    press(teacher, url, "#own-marks")
    set_mark(essay, None, None)
    assert "Released as 5, changed since" in teacher.get(url).text


def test_a_comment_on_an_earlier_text_is_held_back(teacher, assignment, url):
    essay = scored(assignment, 12)
    set_comment(essay, "Far too short.", None)
    Essay.objects.update(version=2)
    assert "held back" in press(teacher, url, "#estimates").text
    assert Release.objects.get().comment == ""


def test_over_a_thousand_are_released_and_withdrawn_at_once(teacher, assignment, url):
    crowd(assignment, 1001)
    page = press(teacher, url, "#estimates")
    assert len(released()) == 1001
    teacher.post(url, {"withdraw": soup(page).select_one("#withdrawal button")["value"]})
    assert not released()


@given(
    lowest=st.integers(-5, 5),
    step=st.sampled_from([0.1, 0.25, 0.5, 1, 5]),
    steps=st.integers(1, 100),
    share=st.floats(-0.2, 1.2),
)
def test_an_estimate_is_the_nearest_mark_on_the_scale(lowest, step, steps, share):
    scale = Scale(minimum=lowest, maximum=round(lowest + step * steps, 9), step=step)
    value = lowest + share * step * steps
    row = dict.fromkeys(
        ["mark__value", "flags", "remarks", "score__version__number"]
        + [f"release__{name}" for name in ("value", "criteria", "comment", "model_version")]
    )
    mark = Outcome(scale, row | {"score__value": value, "score__criteria": {}}).estimate.value
    assert scale.read_mark(mark) == mark
    assert abs(mark - min(max(value, scale.minimum), scale.maximum)) <= step / 2 + 1e-6


def test_a_criterion_that_the_model_cannot_tell_is_neither_shown_nor_released(teacher, levelled):
    essay = score(write(levelled, "Hello."), 2.4)
    Score.objects.update(criteria={"Grammar": [2.9, 0, 5], "Range": [3.2, 2, 4.5]})
    page = teacher.get(essay.get_absolute_url())
    assert "Grammar – Cannot tell yet Range – B2" in words(page, "#appraisal")
    press(teacher, address("release", levelled), "#estimates")
    assert Release.objects.get().criteria == {"Range": 3}
    assert "need not be their average" in learners_view(essay)


def test_an_accepted_estimate_counts_as_marked(teacher, assignment, url):
    scored(assignment, 12), write(assignment, "Hello.", 5), write(assignment, "Hello.")
    press(teacher, url, "#estimates")
    counts = words(teacher.get(address("assignment", assignment)), "#progress")
    assert "Marked, 1 by accepted estimate 2 of 3 Released 1 of 3" in counts
