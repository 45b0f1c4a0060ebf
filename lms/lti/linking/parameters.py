"""The custom parameters. Anyone who can edit an LMS's course can type any of them."""

from lms.lti.launching.claims import Launch

ACTIVITY = "activity"  # A ticket's secret. Each deep link has its own.
_HISTORY = "context_history"
# What a registration asks for: in every launch, and in the course's menu.
REGISTERED = {_HISTORY: "$Context.id.history"}
COURSE_NAVIGATION = {"placement": "course"}

_MOST_ANCESTORS = 100


def secret_in(launch: Launch) -> str:
    return launch.custom.get(ACTIVITY, "")[:64]


def ancestors_in(launch: Launch) -> list[str]:
    """The IDs of the contexts that this one is said to be copied from, nearest first."""
    return [each.strip() for each in launch.custom.get(_HISTORY, "").split(",")[:_MOST_ANCESTORS]]


def is_course_navigation(launch: Launch) -> bool:
    return COURSE_NAVIGATION.items() <= launch.custom.items() and not secret_in(launch)
