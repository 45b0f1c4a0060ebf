import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from comprehension import play
from comprehension.game import reports
from comprehension.game.reports import report_translation
from comprehension.models import Report
from tests.helpers import new_user, signed_in


@pytest.fixture
def url(learner, sentence):
    return f"{play.start_hit(learner).get_absolute_url()}report/"


def test_a_learner_reports_a_word_and_the_whole_sentence(learner, url):
    client = signed_in(learner.user)
    client.post(url, {"token": 4, "note": " Likes\0 to? "})
    page = client.post(url, {"token": ""}, follow=True).text
    assert set(Report.objects.values_list("token", "note")) == {(4, "Likes to?"), (None, "")}
    assert 'your report on <b lang="de">gern</b>, the whole sentence.' in page


@pytest.mark.parametrize("token", [None, 0])
def test_repeats_do_not_pile_up_or_wipe_the_note(learner, sentence, url, token):
    for note in ("First", "Second", ""):
        report_translation(learner, sentence, token, note)
    assert Report.objects.get().note == "Second"


def test_only_a_sentence_that_they_have_met(learner, sentence):
    with pytest.raises(ValidationError, match="have played"):
        report_translation(learner, sentence, None, "")


def test_only_so_many_wait_for_the_teacher(learner, sentence, url, monkeypatch):
    monkeypatch.setattr(reports, "MAX_WAITING", 1)
    report_translation(learner, sentence, 1, "")
    with pytest.raises(ValidationError, match="waiting"):
        report_translation(learner, sentence, 2, "")
    Report.objects.update(settled_at=timezone.now())
    report_translation(learner, sentence, 1, "Still wrong")
    assert Report.objects.count() == 2


@pytest.mark.parametrize(
    "form", [{"token": 5}, {"token": -1}, {"token": "x"}, {"token": 10**30}, {"note": "x" * 301}]
)
def test_a_bad_report_is_refused_and_its_note_kept(learner, url, form):
    reply = signed_in(learner.user).post(url, {"note": "<b>x"} | form)
    assert reply.status_code == 400
    assert 'value="&lt;b&gt;x"' in reply.text or "x" * 301 in reply.text
    assert not Report.objects.exists()


def test_nobody_else_can_report_through_the_hit(course, instructor, outsider, url):
    classmate = course.learners.create(external_id="l2", user=new_user("classmate"))
    for user in (classmate.user, instructor, outsider):
        assert signed_in(user).post(url).status_code == 404
