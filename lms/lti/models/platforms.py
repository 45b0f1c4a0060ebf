from django.db import models

LONGEST_URL = 2000


class Platform(models.Model):
    """One registration in one LMS. Hosted Canvas schools share an issuer, but no client ID."""

    name = models.CharField(max_length=200)
    issuer = models.CharField(max_length=255)
    client_id = models.CharField("client ID", max_length=255)
    authorization_url = models.URLField(max_length=LONGEST_URL)
    token_url = models.URLField(max_length=LONGEST_URL)
    key_set_url = models.URLField(max_length=LONGEST_URL)
    approved_at = models.DateTimeField(null=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "client_id"], name="one_platform_per_client")
        ]

    def __str__(self) -> str:
        return self.name


class Deployment(models.Model):
    platform = models.ForeignKey(Platform, on_delete=models.CASCADE, related_name="deployments")
    external_id = models.CharField("deployment ID", max_length=255)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["platform", "external_id"], name="each_deployment_once")
        ]

    def __str__(self) -> str:
        return self.external_id
