from django.db import models

from lms.models.versions import ModelVersion


class DoomedVersion(models.Model):
    """A version that learned from someone since erased. It waits only for its replacement."""

    version = models.OneToOneField(
        ModelVersion, primary_key=True, on_delete=models.CASCADE, related_name="doom"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Doom of version {self.pk}"
