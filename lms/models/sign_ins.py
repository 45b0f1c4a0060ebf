from django.conf import settings
from django.db import models


class Tries(models.Model):
    """A count of failed tries at a form, from the first of them until a few minutes later."""

    class Kind(models.TextChoices):
        ADDRESS = "address", "Signing in from an address"
        ACCOUNT = "account", "Signing in to an account"
        ACCOUNT_AT_ADDRESS = "account at address", "Signing in to an account from an address"
        KNOWN_BROWSER = "known browser", "Signing in to an account from its usual browser"
        PASSWORD_CHANGE = "password change", "Changing a password"
        JOINING = "joining", "Joining by a link from an address"

    # A digest, since people type their password where the user name belongs.
    key = models.CharField(max_length=64, unique=True)
    kind = models.CharField("what", max_length=20, choices=Kind)
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.CASCADE, related_name="+"
    )
    address = models.CharField(max_length=50, blank=True)
    left = models.SmallIntegerField()
    ends_at = models.DateTimeField("until")

    class Meta:
        verbose_name = "lockout"  # Staff see only those with no try left.
        default_permissions = ["view", "delete"]

    def __str__(self) -> str:
        return self.get_kind_display()


class ProvisionalPassword(models.Model):
    """A teacher knows this account's password, so its owner must choose another."""

    account = models.OneToOneField(
        settings.AUTH_USER_MODEL, primary_key=True, on_delete=models.CASCADE, related_name="+"
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"The provisional password of account {self.pk}"
