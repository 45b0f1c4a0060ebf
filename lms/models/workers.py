from django.db import models


class Worker(models.Model):
    """A Celery worker, which reports here for as long as it runs."""

    name = models.CharField(max_length=300, primary_key=True)  # Its role and its host.
    queues = models.JSONField()
    key_digest = models.CharField(max_length=8)  # Shows whether two hosts share a SECRET_KEY.
    seen_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name
