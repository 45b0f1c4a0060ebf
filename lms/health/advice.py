"""What `serve` says of settings that work, but perhaps not as the operator means them to."""

from django.conf import settings
from django.core.checks.security.base import check_secret_key

from lms.lti.platforms.addresses import is_loopback

_MAKE_KEY = "`python -c 'import secrets; print(secrets.token_urlsafe(50))'` makes one."


def advice(listens_at: str | None) -> list[str]:
    found = []
    if check_secret_key(None):
        found.append(f"SECRET_KEY is easy to guess. It needs 50 random characters: {_MAKE_KEY}")
    if unshared := _kept_in_this_home():
        found.append(
            f"This is right for one host only. For several, set the same {unshared} on each."
        )
    if listens_at and not is_loopback(listens_at):
        found.append("This port speaks plain HTTP. Let only your HTTPS proxy reach it.")
    return found


def _kept_in_this_home() -> str:
    if "sqlite" in settings.DATABASES["default"]["ENGINE"]:
        return ""
    is_local = {
        "SECRET_KEY": settings.SECRET_KEY_IS_GENERATED,
        "CELERY_BROKER_URL": settings.CELERY_BROKER_URL.startswith("sqla+sqlite:"),
    }
    return " and ".join(name for name, local in is_local.items() if local)
