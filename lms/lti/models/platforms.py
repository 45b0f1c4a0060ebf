import secrets
from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from lms.lti.platforms.addresses import origin_of, origins_in, validate_address, validate_hosts

LONGEST_URL = 2000
LINK_LASTS = timedelta(days=3)
MOST_LINK_ATTEMPTS = 10


class Product(models.TextChoices):
    CANVAS = "canvas", "Canvas"
    MOODLE = "moodle", "Moodle"
    OPEN_EDX = "openedx", "Open edX"
    OTHER = "other", "Another LMS"


class Described(models.Model):
    """What staff say of an LMS, before it has said anything of itself."""

    name = models.CharField(max_length=200)
    product = models.CharField("kind", max_length=20, choices=Product, default=Product.OTHER)
    address = models.CharField(
        "LMS address",
        max_length=255,
        blank=True,
        validators=[validate_address],
        help_text="Where people open the LMS, such as https://lms.school.example.",
    )
    other_hosts = models.TextField(
        max_length=LONGEST_URL,
        blank=True,
        validators=[validate_hosts],
        help_text="Any further hosts of this LMS, one a line. They may be called, and may frame "
        "Lingauge. A Canvas with its own domain also has one such as school.instructure.com.",
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def origins(self) -> list[str]:
        return sorted({origin_of(self.address), *origins_in(self.other_hosts)} - {""})


class PlatformQuerySet(models.QuerySet["Platform"]):
    def in_use(self) -> Self:
        return self.filter(approved_at__isnull=False, is_enabled=True)

    def awaiting_staff(self) -> Self:
        refused = models.Q(is_enabled=True, pk__in=RefusedHost.objects.values("platform"))
        return self.filter(models.Q(approved_at=None) | refused)


class Platform(Described):
    """One registration in one LMS. Hosted Canvas schools share an issuer, but no client ID."""

    issuer = models.CharField(max_length=255)
    client_id = models.CharField("client ID", max_length=255)
    authorization_url = models.URLField(
        "authorization URL", max_length=LONGEST_URL, validators=[validate_address]
    )
    token_url = models.URLField("token URL", max_length=LONGEST_URL, validators=[validate_address])
    key_set_url = models.URLField(
        "key set URL", max_length=LONGEST_URL, validators=[validate_address]
    )
    token_audience = models.CharField(
        max_length=LONGEST_URL,
        blank=True,
        help_text="Only if the LMS wants other than its token URL.",
    )
    framing_hosts = models.TextField(
        max_length=LONGEST_URL,
        blank=True,
        validators=[validate_hosts],
        help_text="Hosts that only show Lingauge in a frame, one a line. They are never called.",
    )
    accepts_new_deployments = models.BooleanField(
        default=True,
        help_text="Accept each place where the LMS installs this registration. If off, only the "
        "deployments listed here.",
    )
    is_enabled = models.BooleanField(
        "switched on",
        default=True,
        help_text="While it is off, nobody launches from this LMS and it is never called.",
    )
    approved_at = models.DateTimeField(null=True, editable=False)

    objects = PlatformQuerySet.as_manager()

    class Meta:
        verbose_name = "LMS"
        verbose_name_plural = "LMSes"
        constraints = [
            models.UniqueConstraint(fields=["issuer", "client_id"], name="one_platform_per_client")
        ]

    @property
    def is_in_use(self) -> bool:
        return self.approved_at is not None and self.is_enabled

    @property
    def is_moodle(self) -> bool:
        return self.product == Product.MOODLE or self.token_url.endswith("/mod/lti/token.php")

    @property
    def service_origins(self) -> list[str]:
        """All that the server may call for this platform."""
        urls = (self.authorization_url, self.token_url, self.key_set_url)
        return sorted({*map(origin_of, urls), *self.origins} - {""})

    @property
    def frame_origins(self) -> list[str]:
        """For `frame-ancestors`. Each is safe to put in a header."""
        # Canvas's issuer is no host of the school's, but a Canvas with other people's courses.
        issuer = "" if self.product == Product.CANVAS else origin_of(self.issuer)
        framing = {issuer, *origins_in(self.framing_hosts)}
        return sorted({*self.service_origins, *framing} - {""})


class Deployment(models.Model):
    platform = models.ForeignKey(Platform, on_delete=models.CASCADE, related_name="deployments")
    external_id = models.CharField("deployment ID", max_length=255)
    is_enabled = models.BooleanField("switched on", default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["platform", "external_id"], name="each_deployment_once")
        ]

    def __str__(self) -> str:
        return self.external_id


class KeySet(models.Model):
    """A platform's public keys, as last fetched."""

    platform = models.OneToOneField(Platform, on_delete=models.CASCADE, related_name="key_set")
    url = models.URLField(max_length=LONGEST_URL)
    keys = models.JSONField(default=list)
    fetched_at = models.DateTimeField(null=True)
    tried_at = models.DateTimeField(null=True)
    fault = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.url


class RefusedHost(models.Model):
    """A host that a platform named and the server would not call, for staff to consider."""

    platform = models.ForeignKey(Platform, on_delete=models.CASCADE, related_name="refused_hosts")
    origin = models.CharField(max_length=255)
    refused_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["platform", "origin"], name="each_refused_host_once")
        ]

    def __str__(self) -> str:
        return self.origin


class SigningKey(models.Model):
    """One of our own keys. The newest whose time has come signs."""

    # Unique, so that two hosts that both make the next key end up with the same one.
    number = models.PositiveIntegerField(unique=True)
    kid = models.CharField("key ID", max_length=64, unique=True)
    private_pem = models.TextField()
    signs_from = models.DateTimeField()
    published_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]

    def __str__(self) -> str:
        return self.kid


def new_link_secret() -> str:
    return secrets.token_hex(20)


class RegistrationLinkQuerySet(models.QuerySet["RegistrationLink"]):
    def usable(self) -> Self:
        oldest = timezone.now() - LINK_LASTS
        return self.filter(used_at=None, created_at__gt=oldest, attempts__lt=MOST_LINK_ATTEMPTS)


class RegistrationLink(Described):
    """Lets one named LMS register once. Until staff approve the result, it grants nothing."""

    secret = models.CharField(max_length=40, unique=True, default=new_link_secret, editable=False)
    attempts = models.PositiveSmallIntegerField(default=0, editable=False)
    fault = models.TextField(blank=True, editable=False)
    used_at = models.DateTimeField(null=True, editable=False)
    platform = models.ForeignKey(
        Platform, null=True, editable=False, on_delete=models.SET_NULL, related_name="+"
    )

    objects = RegistrationLinkQuerySet.as_manager()

    @property
    def expires_at(self) -> datetime:
        return self.created_at + LINK_LASTS
