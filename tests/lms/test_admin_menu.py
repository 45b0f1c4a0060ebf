from django.contrib.auth.models import Permission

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
