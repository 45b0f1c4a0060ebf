from comprehension.insights import hard_words
from comprehension.insights.hard_words import Mistake
from comprehension.models.insights import WordTally
from lms.cohorts import Cohort
from tests.comprehension.insights.playing import enrol, play_through
from tests.helpers import signed_in


def hardest(course, group=None):
    cohort = Cohort(course, group)
    words = hard_words.explained(cohort, hard_words.hardest_first(cohort))
    return {word.foreign: word for word in words}


def test_shared_mistakes_are_named_and_look_alikes_called_out(course, sentence, instructor):
    guesses = ["germ"] * 3 + ["often"] * 2 + ["seldom", "", ""]
    for learner, guess in zip(enrol(course, 8), guesses, strict=True):
        play_through(learner, sentence, gern=guess)
    assert hardest(course)["gern"].mistakes == [
        Mistake("germ", 3, True),
        Mistake("often", 2, False),
    ]
    page = signed_in(instructor).get("/courses/german/understanding/").text
    assert f"/texts/sentences/{sentence.pk}/" in page
    assert "germ <small>× 3</small> <b>false friend</b>" in page


def test_a_word_that_few_have_met_does_not_lead(course, sentence):
    for number, learner in enumerate(enrol(course, 10)):
        play_through(learner, sentence, gern="" if number else "gladly", kalte="")
    tallies = WordTally.objects.filter(word="kalte")
    tallies.exclude(learner__external_id__in=["c0", "c1", "c2"]).delete()
    assert list(hardest(course)) == ["gern", "kalte"]  # 1 of 10, and then 0 of 3.
    tallies.filter(learner__external_id="c0").delete()
    assert list(hardest(course)) == ["gern"]


def test_a_word_leaves_the_list_once_it_is_learned(course, sentence):
    learners = enrol(course, 3)
    for learner in learners:
        play_through(learner, sentence, gern="germ")
    assert list(hardest(course)) == ["gern"]
    for learner in learners:
        play_through(learner, sentence)
    assert hardest(course) == {}


def test_a_group_has_its_own_hardest_words(course, sentence):
    learners, group = enrol(course, 7), course.groups.create(name="7b")
    group.learners.set(learners[:4])
    for learner in learners:
        play_through(learner, sentence, **{"gern" if learner in learners[:4] else "kalte": ""})
    course.learners.filter(pk=learners[0].pk).update(is_active=False)
    assert [word.difficulty for word in hardest(course, group).values()] == [("gern", 3, 0)]
