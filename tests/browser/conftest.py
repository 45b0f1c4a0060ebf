"""Chromium against the site in this process. Tests run jobs themselves, with `work`."""

import os
import shutil
from importlib.util import find_spec

import pytest
from django.conf import settings

from tests.helpers import signed_in

# `make test` does not install Playwright, and these tests import it.
collect_ignore_glob = [] if find_spec("playwright") else ["test_*.py"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which makes Django refuse to query.
        patch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )


@pytest.fixture
def visit(browser, live_server, transactional_db):
    """Opens a path in a browser of its own, as a user or as nobody. No script may fail."""
    contexts, errors = [], []

    def open_as(user, path, **options):
        context = browser.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        context.on("weberror", lambda failure: errors.append(failure.error))
        if user:
            name = settings.SESSION_COOKIE_NAME
            session = signed_in(user).cookies[name].value
            context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
        page = context.new_page()
        page.goto(path)
        return page

    yield open_as
    for context in contexts:
        context.close()
    assert errors == []
