"""Open edX's own platform code, behind a loopback server. `connect` takes it like a StrictLms."""

import uuid
from urllib.parse import parse_qsl, urlsplit

import pytest
from cryptography.hazmat.primitives import serialization
from jwt import PyJWKSet

from tests.lms.lti.browsing import authorization_asked
from tests.lms.lti.connecting import connect
from tests.lms.lti.strict_lms import rsa_key
from tests.lms.lti.wire import Answer, Refuse, Server

COURSE = "course-v1:School+German1+2027"
BLOCK = "block-v1:School+German1+2027+type@lti_consumer+block@1"
SITE = "https://testserver"


@pytest.fixture
def open_edx(db, settings):
    """Import it into a test module. Its `platform` is the approved registration."""
    settings.PLATFORM_NAME = "School"
    lms = OpenEdx()
    lms.platform = connect(lms, name="Open edX", product="openedx")
    yield lms
    lms.server.close()


class OpenEdx:
    def __init__(self):
        self.server = Server(self._respond)
        self.url = self.issuer = self.server.url
        self.client_id, self.deployment_id = str(uuid.uuid4()), "1"
        self.authorization_url = f"{self.url}/launch"
        self.token_url, self.key_set_url = f"{self.url}/token", f"{self.url}/public_keysets"
        self.tool_keys = None

    def consumer(self):
        """A new one, as Open edX makes for each request."""
        from lti_consumer.lti_1p3.consumer import LtiAdvantageConsumer

        pem = serialization.Encoding.PEM
        own = rsa_key("open-edx").private_bytes(
            pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        tools = PyJWKSet.from_dict(self.tool_keys).keys[0].key
        return LtiAdvantageConsumer(
            iss=self.issuer,
            lti_oidc_url=f"{SITE}/lti/login/",
            lti_launch_url=f"{SITE}/lti/launch/",
            client_id=self.client_id,
            deployment_id=self.deployment_id,
            rsa_key=own.decode(),
            rsa_key_id="open-edx",
            redirect_uris=[f"{SITE}/lti/launch/"],
            tool_key=tools.public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo),
        )

    def signed(self, client, subject, role="student", *, consumer=None, block=BLOCK, **options):
        """Logs in, and gives the launch's form. Pass a `consumer` with services switched on.

        Options: name, email, custom, course, deep_linking (True for the picker).
        """
        from lti_consumer.data import Lti1p3LaunchData

        consumer = consumer or self.consumer()
        data = Lti1p3LaunchData(subject, role, config_id=self.client_id, resource_link_id=block)
        if options.get("deep_linking"):
            data.message_type = "LtiDeepLinkingRequest"
            consumer.enable_deep_linking(f"{SITE}/lti/launch/", f"{self.url}/deep-links")
        login = urlsplit(consumer.prepare_preflight_url(data))
        asked = authorization_asked(client, client.get(login.path, dict(parse_qsl(login.query))))
        consumer.set_user_data(subject, role, options.get("name"), options.get("email"))
        consumer.set_resource_link_claim(block)
        consumer.set_context_claim(options.get("course", COURSE), context_title="German 1")
        consumer.set_custom_parameters(options.get("custom", {}))
        return consumer.generate_launch_request(asked)

    def launch(self, client, *args, follow=False, **options):
        return client.post("/lti/launch/", self.signed(client, *args, **options), follow=follow)

    def _respond(self, request):
        from lti_consumer.lti_1p3.exceptions import Lti1p3Exception

        if request.path == "/public_keysets":
            return Answer(body=self.consumer().get_public_keyset())
        if request.path != "/token":
            raise Refuse(404, "There is no such address.")
        try:
            return Answer(body=self.consumer().access_token(request.form))
        except Lti1p3Exception as fault:
            raise Refuse(400, type(fault).__name__) from None
