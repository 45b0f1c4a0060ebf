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
QUEUES = ("training", "analysis", "scoring")
# The queues that each worker of `serve` takes from. Both analyse, so that batches run side by side.
WORKERS = {"training": ("training", "analysis"), "scoring": ("scoring", "analysis")}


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
    # (request, course) -> Panel, for instructors; for staff, on the course's admin page.
    COURSE_PANEL = auto()
    COURSE_ADMIN_PANEL = auto()
    # (request, learner) -> Panel, for instructors and staff; for the learner themselves.
    LEARNER_PANEL = auto()
    OWN_PANEL = auto()
    # (request, model version) -> Panel, for staff. Any panel may be None.
    VERSION_PANEL = auto()
    # (course) -> list of Column, for the table of the class.
    CLASS_COLUMNS = auto()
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


JOBS: dict[str, JobKind] = {}
MODEL_KINDS: dict[str, ModelKind] = {}
_HOOKS: dict[Hook, list[str]] = defaultdict(list)


def add(hook: Hook, function: str) -> None:
    _HOOKS[hook].append(function)


def call(hook: Hook, *arguments: Any) -> list[Any]:
    return [import_string(function)(*arguments) for function in _HOOKS[hook]]
