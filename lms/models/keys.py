import hashlib
import secrets

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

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
    is_read_only = models.BooleanField(
        "read only", default=False, help_text="It sees all of its courses, and changes nothing."
    )
    courses = models.ManyToManyField(Course, blank=True, related_name="api_keys")
    may_create_courses = models.BooleanField(
        default=False, help_text="Each course that it creates joins its courses."
    )
    expires_at = models.DateTimeField(
        null=True, blank=True, help_text="Leave it empty for a key that works until it is revoked."
    )
    prefix = models.CharField("starts with", max_length=_SHOWN_CHARACTERS, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, editable=False)
    last_used_at = models.DateTimeField("last used", null=True, editable=False)
    # The throttle's count. It is kept here because every request reads this row anyway.
    counted_minute = models.PositiveBigIntegerField(default=0, editable=False)
    counted_requests = models.PositiveBigIntegerField(default=0, editable=False)

    objects = ApiKeyQuerySet.as_manager()

    class Meta:
        verbose_name = "API key"

    def __str__(self) -> str:
        return self.name

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    def clean(self) -> None:
        if self.may_create_courses and self.is_read_only:
            raise ValidationError({"may_create_courses": "A read key cannot create courses."})
        if self._state.adding and self.has_expired:
            raise ValidationError({"expires_at": "Give a time in the future."})

    def generate_secret(self) -> str:
        """Give the key a secret and return it. Only its hash is kept."""
        secret = f"lg_{secrets.token_urlsafe(32)}"
        self.prefix, self.digest = secret[:_SHOWN_CHARACTERS], _digest(secret)
        return secret


class StoredAnswer(models.Model):
    """The answer to a POST with an Idempotency-Key. It commits together with the POST's effect."""

    api_key = models.ForeignKey(ApiKey, on_delete=models.CASCADE, related_name="+")
    course = models.ForeignKey(Course, null=True, on_delete=models.CASCADE, related_name="+")
    # Digests, because a caller may build either from a learner's ID.
    idempotency_key = models.CharField(max_length=64)
    request = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField(null=True)  # Null once erased.
    location = models.TextField(blank=True)
    body = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["api_key", "idempotency_key"], name="one_answer_per_idempotency_key"
            )
        ]

    def __str__(self) -> str:
        return f"Stored answer {self.pk}"
