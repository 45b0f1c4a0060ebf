"""The goals that a teacher may set for the game or a text. Only reaching one is ever a grade."""

from abc import abstractmethod
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar, Self

from django import forms
from django.db.models import Count, Min, QuerySet
from django.http import QueryDict
from django.template.defaultfilters import pluralize

from comprehension.models import Hit, Sentence, Text
from comprehension.reading.pages import pages_of
from lms.models import Course, Learner
from lms.results import Choice, ChoiceForm, Result, ResultSource

FULL_MARKS = 100
MOST_SENTENCES = 10_000


class GoalForm(ChoiceForm):
    heading = "Goal"
    explanation = (
        "Learners see the goal. Whoever reaches it gets full marks, however well they guess or "
        "understand, and the others get no grade. Earlier work counts. If you raise or remove "
        "the goal, grades that no longer apply are cleared."
    )

    @property
    def choice(self) -> Choice:
        return {name: value for name, value in self.cleaned_data.items() if value}


class Goal(ResultSource):
    """To finish so many different things."""

    is_lasting = True  # Editing a text may add a page, which must take nobody's grade away.
    counted: ClassVar[str]  # The field of `finished` that tells one thing from another.

    @property
    @abstractmethod
    def needed(self) -> int: ...

    @property
    @abstractmethod
    def wording(self) -> str: ...

    @abstractmethod
    def finished(self) -> QuerySet[Any]:
        """Rows with a `learner` and a `finished_at`."""

    @property
    def maximum(self) -> float | None:
        return FULL_MARKS if self.choice else None

    @property
    def summary(self) -> str:
        if not self.choice:
            return "Nothing, unless you set a goal."
        return f"Full marks for reaching the goal: {self.wording}."

    def results(self, learners: QuerySet[Learner]) -> dict[int, Result]:
        if not self.choice or not self.needed:
            return {}
        counts = self.finished().filter(learner__in=learners).values("learner")
        enough = counts.annotate(done=Count(self.counted, distinct=True))
        rows = self.finished().filter(
            learner__in=enough.filter(done__gte=self.needed).values("learner")
        )
        times: dict[int, list[datetime]] = defaultdict(list)
        for learner, _, time in rows.values_list("learner", self.counted).annotate(
            first=Min("finished_at")
        ):
            times[learner].append(time)
        return {
            learner: Result(FULL_MARKS, FULL_MARKS, "", sorted(own)[self.needed - 1], "Reached")
            for learner, own in times.items()
        }

    def goal_for(self, learner: Learner, *, is_earned: bool) -> str:
        if not self.choice:
            return ""
        done = self.finished().filter(learner=learner).values(self.counted).distinct().count()
        is_reached = is_earned or done >= self.needed
        progress = "You have reached it." if is_reached else f"So far: {done} of {self.needed}."
        return f"Your goal, for a grade: {self.wording}. {progress}"


@dataclass
class SentencesPlayed(Goal):
    counted = "sentence"
    title: str
    choice: Choice
    course: Course

    @classmethod
    def find(cls, course: Course, activity_id: int, choice: Choice) -> Self:
        return cls("Guessing game", choice, course)

    @property
    def needed(self) -> int:
        return int(self.choice.get("sentences", 0))

    @property
    def wording(self) -> str:
        return f"finish {self.needed:,} {pluralize(self.needed, 'sentence,different sentences')}"

    @property
    def request(self) -> str:
        if self.choice and (playable := self._playable()) < self.needed:
            return f"The goal is {self.needed:,} sentences, but only {playable:,} can be played."
        return ""

    def finished(self) -> QuerySet[Any]:
        # An edit can end a HIT in which nothing was played.
        return Hit.objects.finished().filter(rounds_played__gt=0)

    def form(self, data: QueryDict | None) -> ChoiceForm:
        form = GoalForm(data, initial=dict(self.choice))
        form.fields["sentences"] = forms.IntegerField(
            label="Sentences to finish",
            required=False,
            min_value=1,
            max_value=MOST_SENTENCES,
            help_text=f"The course has {self._playable():,} to play. Leave it empty for no grade.",
        )
        return form

    def _playable(self) -> int:
        return Sentence.objects.playable_in(self.course).count()


@dataclass
class TextRead(Goal):
    counted = "page"
    title: str
    choice: Choice
    text: Text

    @classmethod
    def find(cls, course: Course, activity_id: int, choice: Choice) -> Self | None:
        text = course.texts.filter(pk=activity_id).first()
        return cls(text.title, choice, text) if text else None

    @cached_property
    def needed(self) -> int:
        return len(pages_of(self.text))

    @property
    def wording(self) -> str:
        return "read every page to the end"

    def finished(self) -> QuerySet[Any]:
        return self.text.readings.filter(finished_at__isnull=False, page__lte=self.needed)

    def form(self, data: QueryDict | None) -> ChoiceForm:
        form = GoalForm(data, initial=dict(self.choice))
        form.fields["read"] = forms.BooleanField(
            label="Give a grade for reading every page to the end", required=False
        )
        return form


GAME, TEXT = SentencesPlayed, TextRead
