from datetime import UTC, datetime

from essays.models import Assignment
from tests.helpers import signed_in

ESSAY = "/courses/german/essays/assignments/journey/"


def test_a_teacher_gives_dates_in_the_courses_zone_and_learners_see_them_so(
    assignment, instructor, learner
):
    Assignment.objects.update(is_written_here=True)
    teacher, settings = signed_in(instructor), {"title": "German 1", "language": "de"}
    teacher.post("/courses/german/settings/", settings | {"time_zone": "Asia/Tokyo"})
    teacher.post(f"{ESSAY}dates/", {"due_at": "2099-03-01T08:00", "accepts_late": "on"})
    assert Assignment.objects.get().due_at == datetime(2099, 2, 28, 23, tzinfo=UTC)
    for path in ("/", "/courses/german/write/journey/"):
        assert "1 Mar 2099, 08:00" in signed_in(learner.user).get(path).text
    refused = teacher.post("/courses/german/settings/", settings | {"time_zone": "Mars/Olympus"})
    assert "time_zone" in refused.context["form"].errors


def test_a_nul_in_a_path_finds_nothing(instructor, api):
    assert signed_in(instructor).get("/courses/german/learners/a%00b/").status_code == 404
    assert api.get("/api/v1/courses/german/learners/a%00b/").status_code == 404
