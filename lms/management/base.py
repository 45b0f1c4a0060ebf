"""What all commands share: data on standard output, messages and progress on standard error."""

import os
import sys
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db.models import Model
from tqdm import tqdm

from lms.jobs import Report

Subject = TypeVar("Subject", bound=Model)


class FileCommand(BaseCommand):
    """A command that needs no database."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except ValidationError as refusal:
            raise CommandError(_explain(refusal)) from refusal
        except BrokenPipeError:  # The reader, such as `head`, has seen enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except OSError as error:
            raise CommandError(str(error)) from error

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def print_table(self, rows: Sequence[Sequence[str]]) -> None:
        """Text in the first column and figures in the others."""
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for label, *figures in rows:
            cells = (cell.rjust(width) for cell, width in zip(figures, widths[1:], strict=True))
            self.stdout.write("  ".join([label.ljust(widths[0]), *cells]).rstrip())


class SiteCommand(FileCommand):
    """A command that works on the site's database, which it first brings up to date."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        from lms.schema import migrate

        migrate()
        return super().execute(*args, **options)


def by_slug(model: type[Subject], slug: str) -> Subject:
    if found := model._default_manager.filter(slug=slug).first():
        return found
    known = ", ".join(model._default_manager.values_list("slug", flat=True)[:20]) or "none"
    raise CommandError(f"There is no {model._meta.verbose_name} “{slug}”. There are: {known}.")


def figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise ArgumentTypeError(f"give a whole number from {least} to {most:,}")
        return int(text)

    return parse


@contextmanager
def progress_bar() -> Iterator[Report]:
    layout = "{percentage:3.0f}% {bar:24} {elapsed} {desc}"
    seconds = 0.1 if sys.stderr.isatty() else 2  # Keeps log files short.
    with tqdm(total=1, bar_format=layout, mininterval=seconds, miniters=0, delay=0.3) as bar:

        def report(stage: str, progress: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.update(min(progress, 1) - bar.n)

        yield report
        report(bar.desc, 1)


def _explain(refusal: ValidationError) -> str:
    if not hasattr(refusal, "error_dict"):
        return " ".join(refusal.messages)
    return " ".join(
        message if field == NON_FIELD_ERRORS else f"{field}: {message}"
        for field, messages in refusal.message_dict.items()
        for message in messages
    )
