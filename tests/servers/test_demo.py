"""The README's demo, used through a real browser."""

import re
import subprocess

import pytest

from tests.servers.site import Installation, wait_for

pytestmark = pytest.mark.servers
TRAINING_MILLISECONDS = 300_000


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("demo"))
    with installation.serving("demo"):
        installation.key = re.search(r"lg_\S+", installation.banner)[0]
    return installation


def sign_in(page, demo, role):
    name, password = re.search(rf"{role} +(\S+) +(\S+)", demo.banner).groups()
    page.context.clear_cookies()
    page.goto(demo.url)
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def children(process):
    found = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True)
    return list(map(int, found.stdout.split()))


def test_a_learner_plays_staff_retrain_and_roll_back_and_an_instructor_reads(demo, page):
    hosts = set()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    with demo.serving("demo"):
        sign_in(page, demo, "learner")
        page.get_by_role("link", name="Play").click()
        page.wait_for_load_state()
        while page.get_by_role("button", name="Submit guesses").count():
            board = page.query_selector(".board")
            for box in page.get_by_role("textbox").all():
                box.fill("the")
            page.keyboard.press("Enter")
            board.wait_for_element_state("hidden")
        assert page.get_by_role("link", name="Next sentence").is_visible()

        sign_in(page, demo, "staff")
        page.get_by_role("link", name="Admin").click()
        page.get_by_role("link", name="Sample course").click()
        page.get_by_role("button", name="Retrain").click()
        page.get_by_text(re.compile(r"Fitting on .*: [\d.]+%")).wait_for(
            timeout=TRAINING_MILLISECONDS
        )
        page.get_by_text("Held-out figures of version 2").wait_for(timeout=TRAINING_MILLISECONDS)
        assert demo.api(demo.key, "courses/demo/clusters/")["model_version"] == 2
        page.get_by_role("link", name="Back to Sample course").click()
        page.get_by_text("Figure 5. All guesses").wait_for(timeout=TRAINING_MILLISECONDS)
        page.get_by_role("button", name="Roll back to version 1").click()
        page.get_by_text("Version 1 is live.").wait_for()

        sign_in(page, demo, "instructor")
        page.get_by_role("link", name="Open the dashboard").click()
        page.get_by_role("link", name="Understanding", exact=True).click()
        page.locator("#strategies .card").first.wait_for()
        assert page.locator("#strategies .card").count() == 4
        assignments = f"{demo.url}/courses/demo/essays/assignments"
        page.goto(f"{assignments}/memorable-journey/")
        assert page.locator("#ranking tbody tr").count() == 30
        page.goto(f"{assignments}/phones-at-school/")
        assert page.locator("#ranking").get_by_text("Flagged:").count() >= 2
        page.goto(f"{assignments}/my-town/")
        page.get_by_role("link", name="Mark this one next").click()
        page.get_by_text("Place in the class").wait_for()
        page.get_by_label("Overall").fill("b1")
        page.keyboard.press("Enter")
        page.get_by_text("Here is the next one to mark.").wait_for()
        page.get_by_role("link", name="Learners", exact=True).click()
        page.get_by_role("link", name="Simulated learner 002", exact=True).click()
        page.get_by_text("from model version 1").wait_for()

        page.goto(f"{demo.url}/api/v1/docs/")
        page.get_by_text("Rank an assignment's essays").wait_for()
    assert hosts == {f"127.0.0.1:{demo.port}"}


def test_a_busy_port_is_reported_and_children_stop_when_their_parent_is_killed(demo):
    with demo.serving("serve") as process:
        assert "Cannot listen" in demo.run("serve", f"--port={demo.port}").stderr
        groups = ",".join(map(str, children(process)))
        assert groups.count(",") == 3
        process.kill()
        alive = ["pgrep", "--pgroup", groups, "--runstates", "D,R,S"]
        wait_for(lambda: not subprocess.run(alive, capture_output=True).stdout, seconds=30)
