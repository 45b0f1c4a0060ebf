import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from comprehension import play
from comprehension.engine.bitext import Bitext
from comprehension.engine.macaronic import MacaronicSentence
from comprehension.engine.tokens import format_links
from comprehension.examples import course_examples
from comprehension.models import FirstGuess, Guess, Hit, Sentence, Submission
from comprehension.texts import correcting, rescoring, synonyms
from lms import jobs
from lms.models import Job
from tests.helpers import command, signed_in

RIGHT = {1: "drinks", 2: "cold", 3: "milk", 4: "gladly"}
API = "/api/v1/courses/german"


def work():
    for job in Job.objects.filter(kind="rescore guesses", state="queued"):
        jobs.run(job.pk)
    assert not Sentence.objects.unmarked()


def edit(**changes):
    sentence = Sentence.objects.earliest("pk")
    correcting.correct(sentence, sentence.edition, sentence.wording._replace(**changes))


def played(learner, guesses):
    """A HIT whose first round had these guesses, played to its end."""
    hit = play.start_hit(learner)
    play.submit(hit, 1, guesses)
    while hit.next_round:
        play.submit(hit, hit.next_round, dict.fromkeys(hit.macaronic().boxes, "qzqzq"))
    return hit


def first_guess(token):
    return Guess.objects.filter(token=token).first()


def records():
    return list(Submission.objects.order_by("pk").values_list("shown", "revealed"))


def test_a_synonym_rescores_past_guesses_and_removing_it_undoes_that(learner, sentence):
    hit = played(learner, RIGHT | {4: "happily"})
    before, shown = first_guess(4).points, records()
    synonyms.accept(sentence, 4, "Happily")
    work()
    assert (first_guess(4).feedback, first_guess(4).typed) == ("correct", "happily")
    assert (Submission.objects.get().points, Hit.objects.get().points, records()) == (40, 40, shown)
    assert FirstGuess.objects.get(word="gern").guess == "gladly"
    synonyms.remove(sentence, 4, "happily")
    work()
    assert (first_guess(4).points, Hit.objects.get().points) == (before, hit.points)


def test_a_word_is_paid_once_whichever_round_had_it_right(learner, sentence, monkeypatch):
    monkeypatch.setattr(MacaronicSentence, "reveal_clues", lambda *_: [])
    hit = play.start_hit(learner)
    play.submit(hit, 1, RIGHT | {4: "happily"})
    play.submit(hit, 2, {4: "qzqzq"})
    play.submit(hit, 3, {4: "gladly"})
    synonyms.accept(sentence, 4, "happily")
    work()
    assert list(Submission.objects.order_by("round").values_list("points")) == [(40,), (0,), (0,)]
    assert Hit.objects.get().points == 40
    synonyms.remove(sentence, 4, "happily")
    work()
    assert Hit.objects.get().points == hit.points


@pytest.mark.parametrize("links", ["0-0 1-1 2-2 3-3 4-4", "0-0 1-1 3-3 4-4"])
def test_rescoring_pays_near_misses_as_play_did(learner, sentence, monkeypatch, links):
    monkeypatch.setattr(MacaronicSentence, "reveal_clues", lambda *_: [])
    hit = play.start_hit(learner)
    for guesses in (RIGHT | {2: "warm"}, {2: "warm"}, {2: "cold"}):
        play.submit(hit, hit.next_round, guesses)
    points = list(Guess.objects.values_list("points"))
    edit(links=links)
    work()
    assert (list(Guess.objects.values_list("points")), Hit.objects.get().points) == (points, 40)


def test_a_word_that_is_typed_again_during_rescoring_is_paid_once(learner, sentence, monkeypatch):
    monkeypatch.setattr(MacaronicSentence, "reveal_clues", lambda *_: [])
    play.submit(play.start_hit(learner), 1, RIGHT | {4: "happily"})
    synonyms.accept(sentence, 4, "happily")

    def mark_during_a_round(*arguments):
        monkeypatch.undo()
        play.submit(Hit.objects.get(), 2, {4: "gladly"})
        return rescoring.mark_guesses(*arguments)

    monkeypatch.setattr(rescoring, "mark_guesses", mark_during_a_round)
    work()
    assert (Hit.objects.get().points, Submission.objects.count()) == (40, 2)


def test_a_synonym_holds_wherever_the_word_has_that_translation(sentence, table):
    def add(rows):
        command("import_texts", table(f"foreign,english,links\n{rows}"), "--course", "german")

    add("Gern !,Gladly !,0-0\nsehr gern,very much,1-1\n")
    assert synonyms.accept(sentence, 4, "happily") == 2
    add("ja gern,yes gladly,0-0 1-1\n")
    found = list(Sentence.objects.values_list("synonyms", flat=True))
    assert found == [{"4": ["happily"]}, {"0": ["happily"]}, {}, {"1": ["happily"]}]


def test_new_links_rescore_but_a_finished_hit_shows_what_it_did(api, course, learner, sentence):
    hit = played(learner, {1: "drinks", 2: "milk", 3: "cold"})
    shown, before = records(), api.get(f"{API}/hits/{hit.pk}/").json()["shown"]
    edit(links="0-0 1-1 2-3 3-2 5-5", english="Anna drinks cold milk.")
    work()
    assert [first_guess(token).points for token in RIGHT] == [10, 10, 10, 0]
    assert (first_guess(2).reference, first_guess(4).reference) == ("milk", "gladly")
    after = api.get(f"{API}/hits/{hit.pk}/").json()
    assert (after["shown"], records()) == (before, shown)
    assert after["points"] == pytest.approx(sum(Guess.objects.values_list("points", flat=True)))
    assert len(course_examples(course)) == len(shown)
    assert signed_in(learner.user).get(hit.get_absolute_url()).status_code == 200


def test_an_open_hit_takes_a_guess_that_has_become_right(learner, sentence):
    hit = play.start_hit(learner)
    play.submit(hit, 1, {1: "sips", 2: "chilly", 3: "milk"})
    synonyms.accept(sentence, 1, "sips")
    synonyms.accept(sentence, 2, "chilly")
    work()
    hit = Hit.objects.get()
    assert (hit.macaronic().solved.keys(), hit.points) == ({1, 2, 3}, 30)
    assert bool(hit.finished_at) == (not hit.macaronic().boxes)


def test_a_round_that_races_an_edit_is_marked_by_the_edit(learner, sentence):
    hit = play.start_hit(learner)
    hit.macaronic()
    edit(english="Anna sips cold milk .", links="0-0 1-1 2-2 3-3")
    submission = play.submit(hit, 1, RIGHT | {1: "sips"})
    assert list(submission.guesses.values_list("token", "points")) == [(1, 10), (2, 10), (3, 10)]


def test_a_round_that_races_rescoring_loses_no_points(learner, sentence):
    play.submit(play.start_hit(learner), 1, {1: "sips", 2: "qzqzq"})
    edit(english="Anna sips cold milk gladly .")
    hit = play.start_hit(learner)
    work()
    play.submit(hit, 2, {box: RIGHT[box] for box in hit.macaronic().boxes})
    assert Hit.objects.get().points == sum(Guess.objects.values_list("points", flat=True))


def test_an_edit_during_rescoring_is_not_taken_for_marked(learner, sentence):
    played(learner, RIGHT)
    edit(english="Anna sips cold milk gladly .")
    store = rescoring.rescore(Job.objects.get(kind="rescore guesses"), lambda *progress: None)
    edit(english="Anna drinks cold milk gladly .")
    store()
    assert Sentence.objects.unmarked().exists()
    work()
    assert Hit.objects.get().points == 40


def test_a_hit_left_with_no_box_is_finished_and_the_learner_moves_on(learner, sentence):
    hit = play.start_hit(learner)
    edit(links="")
    with pytest.raises(ValidationError, match="no sentences"):
        play.start_hit(learner)
    assert Hit.objects.finished().get() == hit


def test_the_admin_keeps_the_same_rules(staff, learner, sentence):
    played(learner, RIGHT | {1: "sips"})
    form = {"foreign": "Nein", "english": "Anna sips cold milk gladly .", "links": sentence.links}
    signed_in(staff).post(f"/admin/comprehension/sentence/{sentence.pk}/change/", form)
    work()
    assert Sentence.objects.values_list("foreign", "edition").get() == (sentence.foreign, 1)
    assert Hit.objects.get().points == 40


def test_a_sentence_added_in_the_admin_takes_the_synonyms(staff, sentence):
    synonyms.accept(sentence, 4, "happily")
    form = {"text": sentence.text_id, "foreign": "gern", "english": "gladly", "links": "0-0"}
    assert signed_in(staff).post("/admin/comprehension/sentence/add/", form).status_code == 302
    assert Sentence.objects.last().synonyms == {"0": ["happily"]}


links = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=8).map(format_links)


@given(links, links, st.randoms(), st.integers(0, 3))
def test_play_carried_to_other_links_asks_for_nothing_told_and_ends(before, after, random, rounds):
    old, new = (Bitext("a b c d e f", "u v w x y z", each) for each in (before, after))
    sentence = MacaronicSentence.start(old)
    for _ in range(rounds):
        sentence.reveal_clues(len, random)
    told = {token for number in sentence.translated for token in old.phrases[number].foreign}
    carried = sentence.carried_to(new)
    assert told.isdisjoint(carried.boxes)
    for _ in range(12):
        carried.reveal_clues(len, random)
    assert (carried.boxes, sorted(carried.order)) == ([], list(range(6)))
