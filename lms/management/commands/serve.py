from typing import Any

from django.core.management.base import CommandParser

from lms.health.advice import advice
from lms.management.base import SiteCommand, whole_number
from lms.serving.supervisor import Site


class Command(SiteCommand):
    help = "Migrate the database, then run the web server and the workers until interrupted."

    def add_arguments(self, parser: CommandParser) -> None:
        self.add_address(parser)
        parser.add_argument(
            "--only", choices=["web", "workers"], help="leave the other part to another `serve`"
        )

    def add_address(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=whole_number(1, 65535), default=8000)
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on; for any other than loopback, set ALLOWED_HOSTS too",
        )

    def handle(self, *, host: str, port: int, only: str | None = None, **options: Any) -> None:
        for line in advice(listens_at=None if only == "workers" else host):
            self.say(line)
        with Site() as site:
            if only != "workers":
                site.listen(host, port)  # First, so that a port in use is reported at once.
            if only != "web":
                site.start_workers()
            self.prepare(site)
            if only == "workers":
                self.say("Lingauge is ready to run jobs.  (Ctrl-C stops it)")
            else:
                site.start_web()
                self.announce(site)
            site.supervise()

    def prepare(self, site: Site) -> None:
        """Runs once the workers are up, before the site answers."""

    def announce(self, site: Site) -> None:
        self.say(f"Lingauge is ready at {site.url}  (Ctrl-C stops it)")
