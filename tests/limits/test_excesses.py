import json
import subprocess
import sys

from django.conf import settings

from tests.limits.excesses import EXCESSES, ODDITIES

QUICK = 4  # Seconds of CPU. Without their limits, most take minutes or all the memory.
REFUSALS = ("ValidationError", "TooLarge", "ParseError", "Overrun")


def test_under_a_cap_every_excess_is_quickly_refused_by_its_limit_and_every_oddity_is_read():
    child = subprocess.run(
        [sys.executable, "-m", "tests.limits.capped"],
        cwd=settings.BASE_DIR,
        capture_output=True,
        text=True,
        check=False,
    )
    assert child.returncode == 0, child.stderr
    outcomes = json.loads(child.stdout)
    for name, (_, limit) in EXCESSES.items():
        refusal = outcomes[name][0] or ""
        assert refusal.startswith(REFUSALS), name
        assert limit in refusal, name
    assert {name: outcomes[name][0] for name in ODDITIES} == dict.fromkeys(ODDITIES)
    assert [name for name, (_, seconds) in outcomes.items() if seconds > QUICK] == []
