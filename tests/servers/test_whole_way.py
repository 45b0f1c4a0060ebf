"""From an empty site to a released mark, in Chromium, with PostgreSQL, Redis and real workers."""

import re

import pytest

from tests.helpers import ESSAYS
from tests.lms.imports.files import zipped
from tests.servers.site import Installation

pytestmark = pytest.mark.servers

PASSWORD = "a long phrase"
CLASSMATES = [f"Pupil {letter}" for letter in "ABCDE"]
WORKSHEET = "Identifier,Full name,Grade,Maximum Grade\nParticipant 9,Ada Example,,20.00\n"


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=isinstance(name, str)).first.click()


def follow(page, *names):
    for name in names:
        press(page, name, role="link")


def see(page, text):
    page.get_by_text(text).first.wait_for()


def upload(page, label, name, data, button):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "", "buffer": data})
    press(page, button)


def sign_in(page, name):
    page.get_by_label("User name", exact=True).fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    press(page, "Sign in")


def test_a_teacher_and_a_learner_go_the_whole_way(tmp_path, postgres_url, redis_url, new_page):
    site = Installation(
        tmp_path,
        DATABASE_URL=postgres_url,
        CELERY_BROKER_URL=redis_url,
        DJANGO_SUPERUSER_PASSWORD=PASSWORD,
    )
    site.run("createsuperuser", "--noinput", "--username=teacher", "--email=teacher@example.org")
    teacher = new_page(base_url=site.url)
    learner = new_page(viewport={"width": 375, "height": 700})
    for page in (teacher, learner):
        page.set_default_timeout(180_000)  # Workers load their models on first need.
    with site.serving("serve"):
        start_a_course(teacher)
        join(learner, bring_in_the_class(teacher))
        publish_a_text(teacher)
        play_and_read(learner)
        accept_a_synonym(teacher)
        set_an_essay(teacher)
        write(learner)
        mark_and_release(teacher)
        learner.reload()
        see(learner, "computer's estimate")
        follow(teacher, "Files")
        upload(teacher, "Worksheet or gradebook", "w.csv", WORKSHEET.encode(), "Preview the marks")
        with teacher.expect_download() as download:
            press(teacher, "Download the filled file")
        assert re.search(r"Ada Example,\d+\.00,20\.00", download.value.path().read_text())
    assert "Traceback" not in (tmp_path / "log").read_text()


def start_a_course(teacher):
    teacher.goto("/")
    sign_in(teacher, "teacher")
    follow(teacher, "New course")
    teacher.get_by_label("Title").fill("German 1")
    teacher.get_by_label("Language").select_option(label="German")
    press(teacher, "Start the course")


def bring_in_the_class(teacher):
    follow(teacher, "Bring in your learners", "Import a class list")
    roster = "\n".join(["Name", *CLASSMATES]).encode()
    upload(teacher, "List of the class", "class.csv", roster, "Preview the list")
    press(teacher, "Import")
    follow(teacher, "Learners", "Class links")
    press(teacher, "Make the link")
    return teacher.locator("input[readonly]").input_value()


def join(learner, link):
    learner.goto(link)
    learner.get_by_label("Your full name").fill("Ada Example")
    learner.get_by_label("Choose a user name").fill("ada")
    for label in ("Password", "Password again"):
        learner.get_by_label(label, exact=True).fill(PASSWORD)
    press(learner, "Make my account and join")
    see(learner, "Your user name is ada")


def publish_a_text(teacher):
    follow(teacher, "Texts", "Add a text")
    teacher.get_by_label("Title").fill("Der Hund")
    teacher.get_by_label("German text").fill("Der Hund trinkt Wasser.")
    teacher.get_by_label("English translation").fill("The dog drinks water.")
    press(teacher, "Add the text")
    press(teacher, "Publish")
    follow(teacher, re.compile("How hard"))
    see(teacher, "Each learner, hardest first")


def play_and_read(learner):
    learner.reload()
    follow(learner, "Play")
    for word, guess in {
        "Der": "the",
        "Hund": "hound",
        "trinkt": "drniks",
        "Wasser": "water",
    }.items():
        learner.get_by_role("textbox", name=word).fill(guess)
    learner.keyboard.press("Enter")
    follow(learner, "Stop for now", "Der Hund")
    learner.locator(".passage button").first.click()
    learner.locator(".meaning:not(:empty)").wait_for()
    press(learner, "Finish")


def accept_a_synonym(teacher):
    follow(teacher, "Texts", "Der Hund", "Edit sentence 1")
    press(teacher, re.compile("Accept hound for Hund"))
    teacher.wait_for_load_state()
    teacher.get_by_role("progressbar").wait_for(state="hidden")
    follow(teacher, "Learners", "Ada Example")
    see(teacher, "4 of 4 right first time · 40 points")


def set_an_essay(teacher):
    follow(teacher, "Essays", "Set an essay")
    teacher.get_by_label("Title").fill("A journey")
    teacher.get_by_label("Prompt").fill("Write about a journey that you will never forget.")
    press(teacher, "Set the essay")
    follow(teacher, "A journey", "Files")
    submissions = {
        f"{name}_{number}_assignsubmission_file/essay.txt": ESSAYS[number]["text"]
        for number, name in enumerate(CLASSMATES, start=1)
    }
    upload(teacher, "Zip of submissions", "all.zip", zipped(submissions), "Preview the submissions")
    press(teacher, "Import")


def write(learner):
    learner.reload()
    follow(learner, "A journey")
    learner.get_by_role("textbox", name="Your essay").fill(ESSAYS[0]["text"])
    press(learner, "Hand in")
    see(learner, "Your essay is handed in.")


def mark_and_release(teacher):
    for number, name in enumerate(CLASSMATES, start=1):
        teacher.goto("/courses/german-1/essays/assignments/a-journey/")
        follow(teacher, name)
        teacher.get_by_label("Mark", exact=True).fill(ESSAYS[number]["score"])
        teacher.keyboard.press("Enter")
        see(teacher, "is saved")
    follow(teacher, "← A journey")
    see(teacher, "learned from 5 marks")
    teacher.get_by_role("progressbar").first.wait_for(state="hidden")
    follow(teacher, "Release")
    press(teacher, "Release 5 marks")
    teacher.get_by_label("I accept").check()
    press(teacher, "Release 1 estimate")
    see(teacher, "Released 1 accepted estimate.")
