from typing import Any

from django.core.management.base import CommandParser

from lms.archives import refuse_if_archived
from lms.management.base import SiteCommand, by_slug, progress_bar, whole_number
from lms.models import Course


class Command(SiteCommand):
    help = "Enrol simulated learners in a course that has no real ones, and have them play."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--course", required=True, metavar="SLUG")
        parser.add_argument("--learners", type=whole_number(1, 10_000), default=30)
        parser.add_argument(
            "--hits", type=whole_number(0, 100_000), default=450, help="HITs to play in all"
        )
        parser.add_argument("--seed", type=int, default=0)

    def handle(self, *, course: str, learners: int, hits: int, seed: int, **options: Any) -> None:
        from comprehension.contexts import read_waiting
        from comprehension.simulation import simulate

        found = by_slug(Course, course)
        refuse_if_archived(found)
        with progress_bar() as report:
            _, submissions = simulate(found, learners, hits, seed, report)
        self.say(
            f"{learners:,} simulated learners played {hits:,} HITs, in {submissions:,} submissions."
        )
        with progress_bar() as report:
            read_waiting(found, report)
