"""Tokens that Open edX's own code grants and checks."""

from contextlib import closing

import pytest
from django.utils import timezone

from lms.lti.models.platforms import SigningKey
from lms.lti.platforms import checkup, keys, scopes, transport
from lms.lti.platforms.tokens import token_for
from tests.lms.lti.wire import Answer, Server
from tests.servers.open_edx import open_edx  # noqa: F401

pytestmark = pytest.mark.servers


@pytest.fixture
def edx(open_edx):  # noqa: F811
    return open_edx


def test_each_token_opens_its_own_scope_and_no_other(edx):
    consumer = edx.consumer()
    for scope in scopes.WANTED:
        token = token_for(edx.platform, scope, transport.deadline_in())
        assert [each for each in scopes.WANTED if consumer.check_token(token, [each])] == [scope]


def test_open_edx_follows_our_keys_through_a_rotation(edx, monkeypatch):
    from lti_consumer.lti_1p3.key_handlers import ToolKeyHandler

    def faults():
        edx_side.tool_jwt = ToolKeyHandler(keyset_url=ours.url)
        return [finding.fault for finding in checkup.check(edx.platform)]

    edx_side = edx.consumer()
    monkeypatch.setattr(edx, "consumer", lambda: edx_side)
    keys.rotate()
    published = keys.key_set()
    with closing(Server(lambda request: Answer(body=published))) as ours:
        assert faults() == ["", "", ""]
        SigningKey.objects.update(signs_from=timezone.now())
        assert keys.signing_key().number == 2
        assert faults() == ["", "", ""]
