import hashlib
import secrets

from django.db import models

from lms.models.courses import Course

_SHOWN_CHARACTERS = 10


def _digest(secret: str) -> str:
    # The secret is 256 random bits, so a slow password hash would add only delay.
    return hashlib.sha256(secret.encode()).hexdigest()


class ApiKeyQuerySet(models.QuerySet["ApiKey"]):
    def find(self, secret: str) -> "ApiKey | None":
        return self.filter(digest=_digest(secret), revoked_at=None).first()


class ApiKey(models.Model):
    name = models.CharField(max_length=200)
    courses = models.ManyToManyField(Course, related_name="api_keys")
    prefix = models.CharField("starts with", max_length=_SHOWN_CHARACTERS, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, editable=False)

    objects = ApiKeyQuerySet.as_manager()

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return self.name

    def generate_secret(self) -> str:
        """Give the key a secret and return it. Only its hash is kept."""
        secret = f"lg_{secrets.token_urlsafe(32)}"
        self.prefix, self.digest = secret[:_SHOWN_CHARACTERS], _digest(secret)
        return secret
