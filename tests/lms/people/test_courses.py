import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError

from lms.models import Course
from tests.helpers import command, signed_in

SETTINGS = "/courses/german/settings/"


def start(client, title, language="es"):
    return client.post("/new-course/", {"title": title, "language": language})


def test_staff_make_a_teacher_who_starts_a_course(staff):
    account = {"username": "new", "password1": "a long phrase", "password2": "a long phrase"}
    signed_in(staff).post("/admin/auth/user/add/", account | {"is_teacher": "on"})
    user = User.objects.get(username="new")
    assert not user.is_staff
    assert start(signed_in(user), "Español 1").url == "/courses/espanol-1/"
    assert list(Course.objects.get(language="es").instructors.all()) == [user]


def test_a_user_added_without_the_tick_is_no_teacher(staff):
    account = {"username": "new", "password1": "a long phrase", "password2": "a long phrase"}
    signed_in(staff).post("/admin/auth/user/add/", account)
    reply = start(signed_in(User.objects.get(username="new")), "Mine")
    assert reply.status_code == 403
    assert "Only teachers can start a course" in reply.text
    assert not Course.objects.exists()


def test_a_slug_is_made_from_any_title_and_never_takes_another_course(teacher, other_course):
    assert start(teacher, "French").url == "/courses/french-2/"
    assert start(teacher, "Русский", "ru").url == "/courses/ru/"
    assert start(teacher, "x" * 200).status_code == 302
    assert not other_course.instructors.exists()


def test_a_double_click_or_bad_input_starts_no_course(teacher):
    start(teacher, "Spanish")
    assert "You already teach a course with this title" in start(teacher, "Spanish").text
    for title, language in [("", "es"), ("a\0b", "es"), ("x" * 201, "es"), ("Elvish", "elf")]:
        assert start(teacher, title, language).context["form"].errors
    assert Course.objects.count() == 2


def test_the_language_changes_only_until_there_is_a_text(teacher, course):
    teacher.post(SETTINGS, {"title": "Dutch 1", "language": "nl"})
    course.texts.create(title="Ontbijt")
    assert "cannot change" in teacher.post(SETTINGS, {"title": "Other", "language": "de"}).text
    assert Course.objects.values_list("title", "language").get() == ("Dutch 1", "nl")
    teacher.post(SETTINGS, {"title": "Dutch 2", "language": "nl"})
    assert Course.objects.values_list("slug", "title").get() == ("german", "Dutch 2")


def test_a_language_that_the_list_lacks_survives_a_new_title(teacher):
    Course.objects.update(language="pt-BR")
    assert teacher.post(SETTINGS, {"title": "New", "language": "pt-BR"}).status_code == 302


def test_the_command_names_an_instructor(instructor):
    command("create_course", "spanish", "--language=es", "--instructor=instructor")
    assert instructor.courses_taught.filter(slug="spanish").exists()
    with pytest.raises(CommandError, match="no user “nobody”"):
        command("create_course", "dutch", "--language=nl", "--instructor=nobody")
    assert not Course.objects.filter(slug="dutch").exists()


def test_bringing_in_learners_is_the_first_step(teacher, course):
    first = teacher.get("/courses/german/").context["steps"][0]
    assert (first.title, first.is_done) == ("Bring in your learners", False)
    course.learners.create(external_id="a")
    assert all(step.is_done for step in teacher.get("/courses/german/").context["steps"][:1])
