"""Works out what an import would add to a course, and changes nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.core.exceptions import ValidationError

from comprehension.exchange.checks import Fault, blaming, check_round, check_times
from comprehension.exchange.exporting import rounds_of
from comprehension.exchange.rows import HitRow, RoundRow, SentenceRow, typed_in
from comprehension.models import Sentence, Submission
from comprehension.models.texts import Wording
from comprehension.texts.synonyms import as_filed
from lms.models import Course, Learner

MOST_NEW_SYNONYMS = 200
_FAULTS_TOLD = 20

# A HIT is known by its learner, its foreign words, which never change, and its first round's time.
_Key = tuple[str, str, datetime]


@dataclass
class Arrival:
    """A row with rounds that are not here yet. Its learner and sentence may be unsaved."""

    row: HitRow
    learner: Learner
    sentence: Sentence
    # The stored HIT that it continues, and how many rounds that has.
    hit: int | None = None
    known: int = 0


@dataclass
class Plan:
    arrivals: list[Arrival] = field(default_factory=list)
    learners: list[Learner] = field(default_factory=list)  # To enrol. All are simulated.
    sentences: list[tuple[str, Sentence]] = field(default_factory=list)  # With a text's title.
    synonyms: dict[tuple[Wording, int, str], Sentence] = field(default_factory=dict)
    already_here: int = 0

    @property
    def rounds(self) -> int:
        return sum(len(each.row["submissions"]) - each.known for each in self.arrivals)


def plan_import(course: Course, rows: Mapping[int, HitRow]) -> Plan:
    """`rows` are keyed by their place in the request, by which a refusal names them."""
    planner, faults = _Planner(course, list(rows.values())), {}
    for number, row in rows.items():
        try:
            with blaming(f"hits.{number}"):
                planner.add(row)
        except Fault as fault:
            faults[fault.field] = fault.why
            if len(faults) == _FAULTS_TOLD:
                break
    if len(planner.plan.synonyms) > MOST_NEW_SYNONYMS:
        faults["hits"] = f"An import may bring at most {MOST_NEW_SYNONYMS} new synonyms."
    if faults:
        raise ValidationError(faults)
    return planner.plan


class _Planner:
    def __init__(self, course: Course, rows: Sequence[HitRow]) -> None:
        self.course, self.plan = course, Plan()
        named = course.learners.filter(external_id__in={row["learner"] for row in rows})
        self.learners = {learner.external_id: learner for learner in named}
        self.kinds = set(
            course.learners.order_by().values_list("is_simulated", flat=True).distinct()
        )
        self.sentences: dict[str, list[Sentence]] = defaultdict(list)
        for sentence in Sentence.objects.filter(text__course=course):
            self.sentences[_spaced(sentence.foreign)].append(sentence)

        firsts = Submission.objects.filter(
            hit__learner__in=named, round=1, created_at__in={_key(row)[2] for row in rows}
        ).values_list("hit", "hit__learner__external_id", "hit__sentence__foreign", "created_at")
        self.hits = {(who, _spaced(foreign), time): pk for pk, who, foreign, time in firsts}
        self.rounds = rounds_of(list(self.hits.values()))
        self.sentence_of = dict(firsts.values_list("hit", "hit__sentence"))
        self.seen: dict[_Key, HitRow] = {}

    def add(self, row: HitRow) -> None:
        key, rounds = _key(row), row["submissions"]
        if (twin := self.seen.setdefault(key, row)) is not row:
            if twin != row:
                raise Fault(
                    "submissions.0.time",
                    "An earlier row has this learner, sentence and time, but is not the same.",
                )
            self.plan.already_here += len(rounds)
            return
        hit = self.hits.get(key)
        known = _rounds_in_common(rounds, self.rounds.get(hit, []) if hit else [])
        self.plan.already_here += known
        if known == len(rounds):
            return
        check_times(row)
        learner = self._learner(row)
        if hit:
            sentence = next(s for s in self.sentences[key[1]] if s.pk == self.sentence_of[hit])
        else:
            sentence = self._sentence(row["sentence"])
        self._note_synonyms(row["sentence"], sentence)
        for n in range(known, len(rounds)):
            with blaming(f"submissions.{n}"):
                check_round(rounds[n], sentence.bitext)
        self.plan.arrivals.append(Arrival(row, learner, sentence, hit, known))

    def _learner(self, row: HitRow) -> Learner:
        is_simulated = row.get("simulated", False)
        if self.kinds - {is_simulated}:
            play, learners = ("Simulated", "real") if is_simulated else ("Real", "simulated")
            raise Fault("simulated", f"{play} play cannot enter a course with {learners} learners.")
        if row["learner"] not in self.learners:
            if not is_simulated:
                raise Fault("learner", "No learner has this ID. Enrol them first.")
            learner = Learner(course=self.course, external_id=row["learner"], is_simulated=True)
            with blaming("learner"):
                learner.clean_fields(exclude=["course"])
            self.learners[learner.external_id] = learner
            self.plan.learners.append(learner)
            self.kinds.add(True)
        return self.learners[row["learner"]]

    def _sentence(self, row: SentenceRow) -> Sentence:
        """The course's own, even if its teacher has corrected it since, or else a new one."""
        wording = _wording(row)
        alike = self.sentences[wording.foreign]
        if "links" in row and (same := [s for s in alike if _current(s) == wording]):
            return same[0]
        for sentence in alike:
            editions = (sentence.wording, *map(Wording._make, sentence.earlier.values()))
            translations = {each.english.replace(" ", "") for each in editions}
            is_meant = "english" not in row or wording.english.replace(" ", "") in translations
            if sentence.is_playable and is_meant:
                return sentence
        if "english" not in row or "links" not in row:
            raise Fault(
                "sentence",
                "The course has no such sentence with links. Space its tokens as the course does, "
                "or give “english” and “links” to add it.",
            )
        sentence = Sentence(**wording._asdict())
        with blaming("sentence.links"):
            sentence.clean()
        alike.append(sentence)
        self.plan.sentences.append((row.get("text", ""), sentence))
        return sentence

    def _note_synonyms(self, row: SentenceRow, sentence: Sentence) -> None:
        """Under other links, they might be synonyms of another meaning."""
        if _current(sentence) != _wording(row):
            return
        for n, synonym in enumerate(row.get("synonyms", [])):
            token = synonym["token"]
            with blaming(f"sentence.synonyms.{n}.english"):
                english = as_filed(synonym["english"])
            if token not in sentence.bitext.boxes:
                raise Fault(f"sentence.synonyms.{n}.token", "This token has no link.")
            if english not in sentence.bitext.synonyms.get(token, ()):
                self.plan.synonyms[sentence.wording, token, english] = sentence


def _rounds_in_common(given: Sequence[RoundRow], stored: Sequence[RoundRow]) -> int:
    def gist(played: RoundRow) -> tuple[datetime, dict[int, str]]:
        return played["time"], {token: text for token, text in typed_in(played).items() if text}

    for n, (theirs, ours) in enumerate(zip(given, stored, strict=False)):
        if gist(theirs) != gist(ours):
            raise Fault(
                f"submissions.{n}", "This round is here with another time or other guesses."
            )
    return min(len(given), len(stored))


def _key(row: HitRow) -> _Key:
    return row["learner"], _spaced(row["sentence"]["foreign"]), row["submissions"][0]["time"]


def _wording(row: SentenceRow) -> Wording:
    return Wording(*map(_spaced, (row["foreign"], row.get("english", ""), row.get("links", ""))))


def _current(sentence: Sentence) -> Wording:
    return Wording(*map(_spaced, sentence.wording))


def _spaced(text: str) -> str:
    return " ".join(text.split())
