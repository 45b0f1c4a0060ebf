import os
import subprocess
import sys

import pytest
from django.conf import settings

from tests.helpers import ESSAYS
from tests.servers.site import Installation, wait_for

pytestmark = pytest.mark.servers


def test_the_database_tests_pass_on_postgresql(postgres_url):
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-m", "database and not servers"],
        cwd=settings.BASE_DIR,
        env=os.environ | {"TEST_DATABASE_URL": postgres_url},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout


def test_a_worker_scores_an_essay_through_redis(tmp_path, postgres_url, redis_url):
    site = Installation(tmp_path, DATABASE_URL=postgres_url, CELERY_BROKER_URL=redis_url)
    site.run("create_course", "english", "--language=en")
    key = site.run("create_api_key", "LMS", "--course=english").stdout.strip()

    def api(path, body=None):
        return site.api(key, f"courses/english/{path}/", body)

    def hand_in(row, mark):
        api("learners", {"id": row["learner"]})
        essay = {"assignment": "trip", "learner": row["learner"], "text": row["text"], "mark": mark}
        return api("essays", essay)["id"]

    with site.serving("serve"):
        api("scales", {"slug": "twenty", "title": "Twenty", "minimum": 0, "maximum": 20})
        api("assignments", {"slug": "trip", "title": "A trip", "scale": "twenty"})
        for row in ESSAYS[:12]:
            hand_in(row, row.number("score"))
        assert "Pearson" in site.run("train", "essays", "--scale=twenty").stdout
        essay = hand_in(ESSAYS[12], None)
        assert 0 < wait_for(lambda: api(f"essays/{essay}")["score"], seconds=60) < 20
