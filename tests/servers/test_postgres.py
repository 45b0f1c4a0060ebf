import os
import subprocess
import sys

import pytest
from django.conf import settings

pytestmark = pytest.mark.servers


def test_the_database_tests_pass_on_postgresql(postgres_url):
    options = ["-q", "--numprocesses=2", "--dist=loadfile", "-m", "database and not servers"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", *options],
        cwd=settings.BASE_DIR,
        env=os.environ | {"TEST_DATABASE_URL": postgres_url},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout
