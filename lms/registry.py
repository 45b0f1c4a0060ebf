"""How activity apps plug into the core, which imports none of them.

Code is named by dotted path, so that it loads when it is first needed.
"""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from django.db.models import Model
from django.utils.module_loading import import_string

TRAIN = "train"
QUEUES = ("training", "analysis", "lms", "scoring")
# The queues that each worker of `serve` takes from. Two analyse, so that batches run side by side.
WORKERS = {
    "training": ("training", "analysis"),
    "scoring": ("scoring", "analysis"),
    "lms": ("lms",),  # An LMS that hangs must not hold up scoring, nor training a grade.
}


@dataclass(frozen=True)
class JobKind:
    function: str  # A `lms.jobs.Work`.
    queue: str
    # Is a new version of no use until it has run? Then `train` runs it too.
    completes_training: bool = False
    # The kind of job that waits for this one, and so is queued when it ends, however it ends.
    then: str = ""


@dataclass(frozen=True)
class ModelKind:
    title: str
    subject: type[Model]  # What has one model of this kind. It is found by its `slug`.
    trainer: str  # A `lms.training.Trainer`.
    description: str


class Hook(Enum):
    # (request, cohort) -> Panel, on the course's first page. Any panel may be None.
    COURSE_PANEL = auto()
    # (request, course) -> Panel, for staff, on the course's admin page.
    COURSE_ADMIN_PANEL = auto()
    # (request, learner) -> Panel, for instructors and staff; for the learner themselves.
    LEARNER_PANEL = auto()
    OWN_PANEL = auto()
    # (request, LTI context) -> Panel, on the tab of a course that has an LMS.
    LMS_PANEL = auto()
    # (request, model version) -> Panel, for staff.
    VERSION_PANEL = auto()
    # (course, learners) -> list of Column, for one page of the table of the class.
    CLASS_COLUMNS = auto()
    # (cohort) -> list of Concern: who needs the teacher's attention, and why.
    CONCERNS = auto()
    # (course) -> list of Step, which lead a teacher from an empty course to a running one.
    FIRST_STEPS = auto()
    # (course) -> None. Learners have joined or left some of its groups.
    REGROUPED = auto()
    # (kept learner, duplicate) -> None. Settles what would clash when the duplicate's rows move.
    BEFORE_MERGE = auto()
    # (kept learner) -> None. Mends what was derived from the rows of the two.
    AFTER_MERGE = auto()
    # (learner) -> dict of JSON by section: everything that the app stores about them.
    EXPORT_LEARNER = auto()
    # (course, its learners who are about to go) -> list of `lms.personal_data.erasure.Lesson`.
    BEFORE_ERASE = auto()
    # (course) -> int: the grades that a gradebook has yet to get, and a new term would drop.
    UNSENT_GRADES = auto()
    # (archive, course) -> None. Moves to a new term what it keeps. Learners stay in the archive.
    NEW_TERM = auto()
    # As `lms.results.results_changed`. What a gradebook should hold may have changed.
    RESULTS_CHANGED = auto()
    # () -> None. Every few seconds: queues work whose time has come.
    SWEEP = auto()
    # () -> None. Loads what a first request would otherwise wait for.
    WARM_UP = auto()
    # () -> None. Queues work that nothing else will ask for, such as what an upgrade calls for.
    CATCH_UP = auto()


class Panel(NamedTuple):
    template: str
    context: dict[str, Any]


class Column(NamedTuple):
    heading: str
    by_learner: dict[int, str]
    numeric: bool = True


class Concern(NamedTuple):
    learner: int
    reason: str
    urgency: float  # From 0 to 1.


class Step(NamedTuple):
    position: int
    title: str
    help: str
    url: str
    is_done: bool


class Tab(NamedTuple):
    position: int
    title: str
    url: str  # The name of a URL that takes the course's slug.
    sections: tuple[str, ...]  # The first parts of the paths below the course that belong to it.
    shown_if: str = ""  # (course) -> bool, for a tab that only some courses have.


TABS: list[Tab] = []
JOBS: dict[str, JobKind] = {}
MODEL_KINDS: dict[str, ModelKind] = {}
# What an LMS can link to, by kind: a `lms.activities.ActivityKind`.
ACTIVITY_KINDS: dict[str, str] = {}
# What each kind can tell a gradebook: a `lms.results.ResultSource`.
RESULT_SOURCES: dict[str, str] = {}
_HOOKS: dict[Hook, list[str]] = defaultdict(list)


def add(hook: Hook, function: str) -> None:
    _HOOKS[hook].append(function)


def call(hook: Hook, *arguments: Any) -> list[Any]:
    return [import_string(function)(*arguments) for function in _HOOKS[hook]]
