"""Which version takes the place of a damaged one."""

import pytest

from comprehension.engine.model import ComprehensionModel
from comprehension.engine.stored import to_stored
from comprehension.predictions import live_version, usable_version
from lms import model_files, training
from lms.models import ModelFile, Predictor
from lms.models.erasures import DoomedVersion


def history(course, *states):
    """A version in each state. The last is live."""
    predictor = Predictor.objects.of(course, "comprehension")
    sound = model_files.pack(model_files.StoredModel(*to_stored(ComprehensionModel.untrained())))
    for number, state in enumerate(states, 1):
        predictor.live = version = predictor.versions.create(
            number=number,
            format_version=1,
            checksum=model_files.checksum(sound if state != "damaged" else b"other"),
            held_back="Worse." if state == "held back" else "",
            **{name: {} for name in ("resources", "metrics", "findings")},
        )
        ModelFile.objects.create(version=version, data=sound)
        if state == "doomed":
            DoomedVersion.objects.create(version=version)
    predictor.save()
    return predictor


def test_the_newest_version_that_is_fit_to_serve_takes_over_until_staff_choose(course):
    predictor = history(course, "good", "good", "doomed", "held back", "damaged", "damaged")
    assert live_version(course).number == 2
    predictor.refresh_from_db()
    assert "version 6 is damaged, so version 2" in predictor.notice
    training.make_live(predictor.versions.get(number=1))
    assert Predictor.objects.get().notice == ""


def test_with_no_good_version_the_damage_is_reported_and_learners_go_on(course):
    history(course, "doomed", "damaged")
    with pytest.raises(model_files.DamagedModel):
        live_version(course)
    assert usable_version(course) is None


def test_a_version_that_only_this_host_cannot_read_stays_live(course):
    predictor = history(course, "good", "good")
    assert not training.fall_back(predictor.live, model_files.UnusableModel("Another release."))
    assert Predictor.objects.get().live.number == 2
