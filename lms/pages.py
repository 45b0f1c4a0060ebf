"""What every page's view needs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, QueryDict


def user_of(request: HttpRequest) -> User:
    """For a view that needs a sign-in."""
    return cast(User, request.user)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_shown_on(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except ValidationError as refusal:
        # An operation may name a field that the form lacks.
        for name, problems in refusal.update_error_dict({}).items():
            form.add_error(name if name in form.fields else None, problems)


@contextmanager
def refusals_told(request: HttpRequest) -> Iterator[None]:
    """On the next page, for a request that has no form to show them on."""
    try:
        yield
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))
