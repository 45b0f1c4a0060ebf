"""The simulated LMS's side of dynamic registration."""

from tests.lms.lti.wire import Answer, Refuse

TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"


class Registrar:
    def __init__(self, lms):
        self.lms = lms
        self.token = "registration-token"
        self.overrides = {}  # Of its configuration.
        self.registered = []

    @property
    def query(self):
        """What the LMS adds to a tool's registration link."""
        url = f"{self.lms.url}/openid-configuration"
        if self.lms.flavour == "canvas":
            url += f"?registration_token={self.token}"
        return {"openid_configuration": url, "registration_token": self.token}

    def describe(self, request):
        lms = self.lms
        configuration = {
            "issuer": lms.issuer,
            "authorization_endpoint": lms.authorization_url,
            "token_endpoint": lms.token_url,
            "jwks_uri": lms.key_set_url,
            "registration_endpoint": f"{lms.url}/register",
            "scopes_supported": sorted(lms.scopes),
        }
        if lms.flavour == "canvas":
            if request.query.get("registration_token") != self.token:
                raise Refuse(401, "The registration token is missing.")
            configuration["authorization_server"] = lms.url.removeprefix("http://")
        return Answer(body=configuration | self.overrides)

    def register(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            raise Refuse(401, "The registration token is wrong.")
        if request.method != "POST" or request.headers.get_content_type() != "application/json":
            raise Refuse(415, "Post JSON.")
        body = request.json
        tool = body.get(TOOL, {})
        if not (
            all(body.get(name) for name in ("client_name", "initiate_login_uri", "jwks_uri"))
            and all(tool.get(name) for name in ("domain", "target_link_uri", "claims", "messages"))
            and isinstance(body.get("redirect_uris"), list)
            and body.get("application_type") == "web"
            and body.get("token_endpoint_auth_method") == "private_key_jwt"
            and "id_token" in body.get("response_types", [])
            and {"client_credentials", "implicit"} <= set(body.get("grant_types", []))
            and set(body.get("scope", "").split()) <= self.lms.scopes
        ):
            raise Refuse(400, "The registration is not valid.")
        self.registered.append(body)
        if self.lms.flavour == "moodle":  # Canvas has no deployment until the app is installed.
            tool = tool | {"deployment_id": self.lms.deployment_id}
        return Answer(body=body | {"client_id": self.lms.client_id, TOOL: tool})
