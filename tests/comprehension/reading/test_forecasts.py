from comprehension import play
from comprehension.models import Text
from comprehension.models.reading import Forecast
from comprehension.reading.registration import FORECAST_JOB
from lms import jobs
from lms.models import Job
from tests.helpers import count_queries, signed_in


def run_forecasts():
    queued = Job.objects.filter(kind=FORECAST_JOB, state="queued")
    return sum(jobs.run(job.pk) for job in queued)


def test_a_teacher_sees_how_hard_a_text_will_be_before_setting_it(
    sentence, learner, instructor, outsider
):
    newcomer = learner.course.learners.create(external_id="l2", name="Learner Two")
    play.submit(play.start_hit(learner, sentence), 1, sentence.bitext.references())
    Text.objects.update(is_published=False)
    teacher, url = signed_in(instructor), f"/courses/german/texts/{sentence.text_id}/difficulty/"
    assert "waiting to start" in teacher.get(url).text
    assert run_forecasts() == 1

    page = teacher.get(url).text
    assert page.index("Learner Two") < page.index("Learner One")
    known, new = (Forecast.objects.get(learner=each) for each in (learner, newcomer))
    assert known.understood > new.understood + 0.2
    assert "trinkt" in new.hardest or "gern" in new.hardest
    assert signed_in(outsider).get(url).status_code == 404
    assert signed_in(learner.user).get(url).status_code == 404


def test_forecasts_are_made_again_only_when_something_has_changed(sentence, learner, instructor):
    teacher, url = signed_in(instructor), f"/courses/german/texts/{sentence.text_id}/difficulty/"

    def runs_after_a_look():
        teacher.get(url)
        return run_forecasts()

    assert [runs_after_a_look(), runs_after_a_look()] == [1, 0]
    queries = count_queries(teacher, url)
    Text.objects.update(target=70)
    assert runs_after_a_look() == 1
    for number in range(3):
        learner.course.learners.create(external_id=f"new-{number}")
    assert [runs_after_a_look(), runs_after_a_look()] == [1, 0]
    assert count_queries(teacher, url) == queries
