"""What `pip install` is given."""

import subprocess
import tarfile
from zipfile import ZipFile

import pytest
from django.conf import settings

pytestmark = pytest.mark.servers
PACKAGES = ("comprehension", "essays", "language", "lms", "sample")


def sources(*folders):
    """All that git keeps or would keep."""
    line = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *folders]
    names = subprocess.check_output(line, cwd=settings.BASE_DIR, text=True).split("\0")
    return {name for name in names if (settings.BASE_DIR / name).is_file()}


def test_a_wheel_built_from_the_sdist_has_every_template_and_data_file_and_no_more(tmp_path):
    from hatchling.builders.sdist import SdistBuilder
    from hatchling.builders.wheel import WheelBuilder

    [sdist] = SdistBuilder(str(settings.BASE_DIR)).build(directory=str(tmp_path))
    with tarfile.open(sdist) as archive:
        assert {name.split("/", 1)[1] for name in archive.getnames()} <= {*sources(), "PKG-INFO"}
        archive.extractall(tmp_path / "source", filter="data")
    [unpacked] = (tmp_path / "source").iterdir()
    [wheel] = WheelBuilder(str(unpacked)).build(directory=str(tmp_path), versions=["standard"])

    with ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == sources(*PACKAGES) | {f"lms/{name}" for name in sources("templates")}
    assert {"lms/static/lms/site.css", "sample/content/stories.csv"} <= held
