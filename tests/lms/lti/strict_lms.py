"""A simulated LMS on loopback, which is strict wherever Moodle or Canvas is."""

import re
import secrets
import threading
import time
from collections import defaultdict
from functools import cache

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from tests.lms.lti.strict_gradebook import Gradebook
from tests.lms.lti.strict_registrar import Registrar
from tests.lms.lti.wire import Answer, Refuse, Server, page_of

AGS = "https://purl.imsglobal.org/spec/lti-ags/scope/"
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
ROSTER_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership#"


@cache
def rsa_key(name):
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class StrictLms:
    def __init__(self, flavour="moodle", client_id="lingauge-client"):
        self.flavour = flavour  # Or "canvas". It can be changed at any time.
        self.client_id = client_id
        self.deployment_id = "deployment-1"
        self.kids = ["lms-key-1"]  # All are published, and the last one signs.
        self.tool_keys = {"keys": []}  # Our key set, as the LMS last saw it.
        self.scopes = {ROSTER_SCOPE} | {
            AGS + name for name in ("lineitem", "lineitem.readonly", "result.readonly", "score")
        }
        self.token_seconds = 3600
        self.tokens = {}
        self.page_size = 50
        self.members = defaultdict(list)  # By context ID.
        self.requests = []
        self.gradebook = Gradebook(self)
        self.registrar = Registrar(self)
        # Patterns of paths. A function takes the request and the pattern's groups.
        self.routes = {
            "/keys": self._key_set,
            "/token": self._token,
            "/openid-configuration": self.registrar.describe,
            "/register": self.registrar.register,
            "/contexts/([^/]+)/members": self._roster,
            "/contexts/([^/]+)/lineitems(.*)": self.gradebook.respond,
        }
        self._faults, self._assertion_ids = [], set()
        self._lock, self._closed = threading.RLock(), threading.Event()
        self._server = Server(self._respond)
        self.url = self.issuer = self._server.url
        self.authorization_url = f"{self.url}/authorize"
        self.token_url = self.audience = f"{self.url}/token"
        self.key_set_url = f"{self.url}/keys"

    def close(self):
        self._closed.set()
        self._server.close()

    def sign(self, claims, kid=None):
        kid = kid or self.kids[-1]
        return jwt.encode(claims, jwt.Key.load(rsa_key(kid), "RS256"), headers={"kid": kid})

    def roster_url(self, context="context-1"):
        return f"{self.url}/contexts/{context}/members"

    def enrol(self, subject, role="Learner", context="context-1", **details):
        # Moodle's roster has the short forms of roles, and lists whoever cannot edit as a learner.
        if (self.flavour, role) == ("moodle", "TeachingAssistant"):
            role = "Learner"
        roles = [role if self.flavour == "moodle" or "#" in role else MEMBERSHIP + role]
        self.unenrol(subject, context)
        self.members[context].append({"user_id": subject, "roles": roles, **details})

    def unenrol(self, subject, context="context-1"):
        self.members[context] = [m for m in self.members[context] if m["user_id"] != subject]

    def seen(self, path):
        """The requests so far whose path holds `path`."""
        return [request for request in self.requests if path in request.path]

    def fail(self, status=503, *, path="", times=None, after=0, headers=None, body=b""):
        """An outage, of the paths that hold `path`, until `recover` or for so many requests."""
        answer = Answer(status, body, headers=headers or {})
        self.interfere(lambda request: answer, path=path, times=times, after=after)

    def hang(self, **when):
        self.interfere(lambda request: self._closed.wait(60) and Answer(raw=[]), **when)

    def lose_reply(self, **when):
        """The request takes effect, and then the connection breaks."""
        self.interfere(lambda request: self._route(request) and Answer(raw=[]), **when)

    def interfere(self, respond, *, path="", times=None, after=0):
        self._faults.append({"respond": respond, "path": path, "times": times, "after": after})

    def recover(self):
        self._faults.clear()

    def require(self, request, *scopes):
        """Refuses a request whose token has none of the scopes."""
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        granted, expiry = self.tokens.get(token, (set(), 0))
        if expiry < time.time() or not granted & set(scopes):
            raise Refuse(401, "The token is unknown, expired or for another scope.")

    def _respond(self, request):
        with self._lock:
            self.requests.append(request)
            respond = self._interference(request) or self._route
        return respond(request)

    def _interference(self, request):
        for fault in self._faults:
            if fault["path"] not in request.path or fault["times"] == 0:
                continue
            if fault["after"]:
                fault["after"] -= 1
                continue
            if fault["times"]:
                fault["times"] -= 1
            return fault["respond"]
        return None

    def _route(self, request):
        agent = request.headers.get("User-Agent", "")
        if not agent or agent.startswith("python-"):
            raise Refuse(403, "Say who is calling.")
        for pattern, respond in self.routes.items():
            if match := re.fullmatch(pattern, request.path):
                with self._lock:
                    return respond(request, *match.groups())
        raise Refuse(404, "There is no such address.")

    def _key_set(self, request):
        def public(kid):
            jwk = RSAAlgorithm.to_jwk(rsa_key(kid).public_key(), as_dict=True)
            return jwk | {"kid": kid, "alg": "RS256", "use": "sig"}

        return Answer(body={"keys": [public(kid) for kid in self.kids]})

    def _token(self, request):
        form = request.form
        if (
            request.method != "POST"
            or request.headers.get_content_type() != "application/x-www-form-urlencoded"
            or form.get("grant_type") != "client_credentials"
            or form.get("client_assertion_type")
            != "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
        ):
            raise Refuse(400, "invalid_request")
        self._check_assertion(form.get("client_assertion", ""))
        scopes = set(form.get("scope", "").split())
        if not scopes or not scopes <= self.scopes:
            raise Refuse(400, "invalid_scope")
        token = secrets.token_urlsafe()
        self.tokens[token] = (scopes, time.time() + self.token_seconds)
        grant = {"access_token": token, "token_type": "Bearer", "scope": form["scope"]}
        return Answer(body=grant | {"expires_in": self.token_seconds})

    def _check_assertion(self, assertion):
        try:
            kid = jwt.get_unverified_header(assertion)["kid"]
            claims = jwt.decode(
                assertion,
                jwt.PyJWKSet.from_dict(self.tool_keys)[kid],
                ["RS256"],
                audience=self.audience,
                issuer=self.client_id,
                subject=self.client_id,
                options={"require": ["iss", "sub", "aud", "iat", "exp", "jti"]},
            )
        except (jwt.PyJWTError, KeyError):
            raise Refuse(401, "invalid_client") from None
        if claims["jti"] in self._assertion_ids or claims["iat"] < time.time() - 300:
            raise Refuse(401, "invalid_client")
        self._assertion_ids.add(claims["jti"])

    def _roster(self, request, context):
        self.require(request, ROSTER_SCOPE)
        if request.method != "GET" or request.headers.get("Accept") != ROSTER_TYPE:
            raise Refuse(406, "Ask for a membership container.")
        members, headers = page_of(self.members[context], request, self.url, self.page_size)
        body = {"id": self.roster_url(context), "context": {"id": context}, "members": members}
        return Answer(200, body, ROSTER_TYPE, headers)
