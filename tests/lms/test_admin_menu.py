from django.contrib.auth.models import Permission
from django.utils import timezone

from lms.models import Course
from tests.helpers import new_user, signed_in


def test_the_first_page_lists_what_staff_may_see_under_the_menus_names(db):
    user = new_user("clerk", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=["view_group", "view_grade"]))
    sections = signed_in(user).get("/admin/").context["app_list"]
    assert [(each["name"], [entry["name"] for entry in each["models"]]) for each in sections] == [
        ("School", ["Learners' groups"]),
        ("LMS connections", ["Grades sent"]),
        ("Operation", ["Groups"]),
    ]


def test_the_first_page_offers_no_retraining_of_an_archive(staff, course, other_course):
    Course.objects.filter(pk=other_course.pk).update(archived_at=timezone.now())
    rows = signed_in(staff).get("/admin/").context["models"]
    assert [row["subject"] for row in rows] == [course]
