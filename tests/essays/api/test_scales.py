from django.utils import timezone

from essays.models import Scale
from tests.essays.api.calls import listed
from tests.essays.classroom import API, write
from tests.helpers import api_for, blamed_fields

TWENTY = f"{API}/scales/twenty/"


def test_a_new_scale_is_found_where_the_reply_says(api):
    made = api.post(f"{API}/scales/", {"slug": "s", "title": "S", "labels": ["Fail", "Pass"]})
    assert api.get(made["Location"]).json() == made.json()


def test_descriptions_follow_the_criteria(api, assignment):
    both = {"criteria": ["Range", "Style"], "descriptions": {"Range": "Wide.", "Style": "Apt."}}
    assert api.patch(TWENTY, both).json().items() >= both.items()
    assert api.patch(TWENTY, {"criteria": ["Style"]}).json()["descriptions"] == {"Style": "Apt."}
    assert blamed_fields(api.patch(TWENTY, {"descriptions": {"Range": "W"}})) == ["descriptions"]


def test_a_scale_cannot_shrink_below_a_mark(api, assignment):
    write(assignment, "Hello.", 18)
    assert "18 has been given" in api.patch(TWENTY, {"maximum": 10, "title": "Ten"}).text
    assert Scale.objects.get().title == "Out of 20"
    assert api.patch(TWENTY, {"step": 0.5}).json()["step"] == 0.5


def test_a_shared_scale_takes_a_key_to_every_running_course(api, assignment, other_course):
    assignment.scale.courses.add(other_course)
    refused = api.patch(TWENTY, {"title": "Mine"})
    assert (refused.status_code, refused.json()["code"]) == (403, "shared_scale")
    assert api.get(TWENTY).json()["title"] == "Out of 20"
    assert api_for(assignment.course, other_course).patch(TWENTY, {"title": "A"}).status_code == 200

    other_course.archived_at = timezone.now()
    other_course.save()
    assert api.patch(TWENTY, {"title": "Mine"}).status_code == 200


def test_a_scale_is_new_to_the_course_that_it_is_shared_with(api, course, assignment):
    old = Scale.objects.create(slug="old", title="Old", minimum=0, maximum=5)
    assert api.get(f"{API}/scales/old/").status_code == 404
    since = timezone.now()
    course.scales.add(old)
    assert listed(api, f"{API}/scales/", "slug", updated_since=since) == ["old"]
