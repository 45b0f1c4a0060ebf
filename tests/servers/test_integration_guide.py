"""The guide's REST examples, run as they are printed."""

import re
import subprocess
import sys

import pytest
from django.conf import settings

from tests.servers.site import Installation

pytestmark = pytest.mark.servers

GUIDE = (settings.BASE_DIR / "docs" / "integration.md").read_text()


def examples(language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL))


def test_the_examples_lead_from_an_empty_site_to_a_grade(tmp_path):
    site = Installation(tmp_path)
    (tmp_path / "examples.py").write_text(examples("python"))
    script = f"""set -e
        lingauge() {{ "$PYTHON" manage.py "$@"; }}
        {examples("sh")}
        "$PYTHON" "$LINGAUGE_HOME/examples.py"
    """
    with site.serving("serve"):
        result = subprocess.run(
            ["bash", "-c", script],
            env=site._environment | {"SITE": site.url, "PYTHON": sys.executable},
            cwd=settings.BASE_DIR,
            capture_output=True,
            text=True,
            timeout=600,
        )
    assert result.returncode == 0, result.stderr
    assert '"created":2' in result.stdout
    assert re.search(r"Points: [\d.]+\nHaus 0\.\d+\nist 0\.\d+\nalt 0\.\d+\nAnna ", result.stdout)
    assert result.stdout.endswith("Grade: trip u17 14.0\n")
