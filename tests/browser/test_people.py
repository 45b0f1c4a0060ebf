import pytest
from django.contrib.auth.models import Permission

from lms.models import Learner
from tests.browser.inspection import inspect
from tests.helpers import new_user

pytestmark = pytest.mark.servers

PASSWORD = "a long phrase"


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def follow(page, name):
    press(page, name, role="link")


def make_account(page, username):
    page.get_by_label("Choose a user name").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Make my account and join").dblclick()
    page.get_by_text(f"Your user name is {username}").wait_for()


def test_from_nothing_to_a_class_that_signs_in(visit):
    teacher = new_user("teacher")
    teacher.user_permissions.add(Permission.objects.get(codename="add_course"))
    page = visit(teacher, "/", permissions=["clipboard-read", "clipboard-write"])
    follow(page, "New course")
    page.get_by_label("Title").fill("German 1")
    page.get_by_label("Language").select_option(label="German")
    inspect(page, "course-new")
    press(page, "Start the course")
    follow(page, "Settings")
    inspect(page, "course-settings")

    follow(page, "Learners")
    follow(page, "Groups")
    page.get_by_label("Name").fill("Monday")
    press(page, "Make the group")
    inspect(page, "groups")
    follow(page, "Class links")
    page.get_by_label("Puts them in").select_option(label="Monday")
    press(page, "Make the link")
    press(page, "Copy")
    page.get_by_role("button", name="Copied").wait_for()
    link = page.evaluate("navigator.clipboard.readText()")
    inspect(page, "invitations")

    visitor = visit(None, link)
    inspect(visitor, "join")
    visitor.get_by_label("Your full name").fill("Ada Example")
    with visitor.expect_request(lambda request: request.method == "POST") as sent:
        make_account(visitor, "ada")
    assert "/join/" not in sent.value.headers["referer"]
    assert Learner.objects.get(groups__name="Monday").user.username == "ada"

    press(page, "Revoke")
    page.get_by_text("Revoked").wait_for()
    inspect(visit(None, link), "join-revoked")

    follow(page, "Class list")
    follow(page, "Edit Ada Example")
    follow(page, "Reset the password")
    password = page.get_by_label("New password").input_value()
    inspect(page, "password-reset")
    press(page, "Reset the password")
    inspect(page, "password-new")

    visitor.goto("/accounts/")
    visitor.get_by_label("User name", exact=True).fill("ada")
    visitor.get_by_label("Password", exact=True).fill(password)
    press(visitor, "Sign in")
    visitor.get_by_text("Choose one of your own").wait_for()
    inspect(visitor, "account")
    visitor.context.clear_cookies()
    press(visitor, "Sign out")
    visitor.get_by_role("heading", name="That page was out of date").wait_for()
    inspect(visitor, "stale-form")


def test_a_class_list_is_grouped_invited_and_merged(visit, instructor, course):
    group = course.groups.create(name="Monday")
    for number, name in enumerate(["Ada Example", "Émile Placeholder-Specimen", "Zoë Sample"]):
        course.learners.create(external_id=f"s{number}", name=name, email=f"s{number}@example.org")
    course.learners.create(external_id="twice", name="ada example", user=new_user("ada"))
    page = visit(instructor, "/courses/german/learners/")
    follow(page, "Add a learner")
    page.get_by_label("Name").fill("Bo Fiction")
    inspect(page, "learner-new")
    press(page, "Add")
    press(page, "Make a personal link")
    inspect(page, "learner-edit")

    follow(page, "Learners")
    page.get_by_label("Tick everyone on this page").check()
    page.get_by_label("Ticked learners").select_option(label="Monday")
    press(page, "Put in the group")
    page.get_by_text("Put 5 learners in Monday").wait_for()
    inspect(page, "learners")

    follow(page, "Duplicate?")
    inspect(page, "merge")
    press(page, "Merge them")
    follow(page, "Disconnect the account")
    inspect(page, "disconnect")

    follow(page, "Learners")
    follow(page, "Personal links")
    press(page, "Make 2 links")
    inspect(page, "personal-links")
    follow(page, "Print 3 links to hand out")
    inspect(page, "personal-links-sheet")
    make_account(visit(None, page.locator(".slips .secret").last.inner_text()), "zoe")
    assert group.learners.get(user__username="zoe").name == "Zoë Sample"

    follow(page, "Learners")
    follow(page, "Groups")
    follow(page, "Rename Monday")
    inspect(page, "group-rename")
    follow(page, "Cancel")
    follow(page, "Delete Monday")
    inspect(page, "group-delete")
