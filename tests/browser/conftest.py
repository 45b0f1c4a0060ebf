"""Chromium against the site in this process. Tests run jobs themselves, with `work`."""

from importlib.util import find_spec

import pytest
from django.conf import settings

from tests.helpers import signed_in

# `make test` does not install Playwright, and these tests import it.
collect_ignore_glob = [] if find_spec("playwright") else ["test_*.py"]


@pytest.fixture
def visit(browser, live_server, transactional_db, new_page):
    """Opens a path as a user, or as nobody."""

    def open_as(user, path, **options):
        page = new_page(base_url=live_server.url, **options)
        if user:
            name = settings.SESSION_COOKIE_NAME
            session = signed_in(user).cookies[name].value
            page.context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
        page.goto(path)
        return page

    return open_as
