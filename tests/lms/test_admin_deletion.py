from django.utils import timezone

from comprehension.models import Hit, Text
from essays.models import Assignment, Essay, Scale
from tests.helpers import signed_in


def test_a_played_text_stays_and_its_page_names_only_a_few_of_the_hits(staff, learner, sentence):
    Hit.objects.bulk_create(
        Hit(learner=learner, sentence=sentence, state={}, finished_at=timezone.now())
        for _ in range(25)
    )
    page = f"/admin/comprehension/text/{sentence.text_id}/delete/"
    reply = signed_in(staff).post(page, {"post": "yes"})
    assert len(reply.context["protected"]) == 11
    assert "and 15 more" in reply.text
    assert Text.objects.exists()


def test_a_scale_that_an_assignment_uses_stays(staff, assignment):
    page = f"/admin/essays/scale/{assignment.scale_id}/delete/"
    assert "Assignment: A journey" in signed_in(staff).post(page, {"post": "yes"}).text
    assert Scale.objects.exists()


def test_an_assignment_goes_with_its_essays_which_are_counted_first(staff, assignment, learner):
    Essay.objects.create(assignment=assignment, learner=learner, text="Hello.")
    admin, page = signed_in(staff), f"/admin/essays/assignment/{assignment.pk}/delete/"
    assert dict(admin.get(page).context["model_count"]) == {"assignments": 1, "essays": 1}
    admin.post(page, {"post": "yes"})
    assert not Assignment.objects.exists()
