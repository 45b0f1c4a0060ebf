"""Where each kind of LMS keeps its endpoints."""

from lms.lti.models.platforms import Product
from lms.lti.platforms.addresses import origin_of

CANVAS_ISSUER = "https://canvas.instructure.com"


def hosted_canvas(address: str) -> tuple[str, str]:
    """The issuer and the sign-on host that Instructure's schools share."""
    for copy in ("beta", "test"):
        if origin_of(address).endswith(f".{copy}.instructure.com"):
            return f"https://canvas.{copy}.instructure.com", f"https://sso.{copy}.canvaslms.com"
    return CANVAS_ISSUER, "https://sso.canvaslms.com"


def endpoints(product: str, address: str, *, is_self_hosted: bool = False) -> dict[str, str]:
    """The fields of a platform that follow from its address."""
    if product == Product.MOODLE:
        root = address.rstrip("/")  # It may be in a folder.
        return {
            "issuer": root,
            "authorization_url": f"{root}/mod/lti/auth.php",
            "token_url": f"{root}/mod/lti/token.php",
            "key_set_url": f"{root}/mod/lti/certs.php",
        }
    root = origin_of(address)
    if product == Product.CANVAS:
        issuer, root = (CANVAS_ISSUER, root) if is_self_hosted else hosted_canvas(address)
        return {
            "issuer": issuer,
            "authorization_url": f"{root}/api/lti/authorize_redirect",
            "token_url": f"{root}/login/oauth2/token",
            "key_set_url": f"{root}/api/lti/security/jwks",
        }
    if product == Product.OPEN_EDX:  # Its other two hold an ID, and must be copied from Studio.
        return {"issuer": root, "authorization_url": f"{root}/api/lti_consumer/v1/launch/"}
    return {}
