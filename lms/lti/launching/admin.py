from django.contrib import admin

from lms.admin.base import RecordAdmin
from lms.lti.models.launches import FailedLaunch


@admin.register(FailedLaunch)
class FailedLaunchAdmin(RecordAdmin):
    list_display = ["last_at", "reference", "lms", "cause", "times"]
    list_filter = ["platform"]
    list_select_related = ["platform"]
    search_fields = ["reference", "cause"]
    search_help_text = "The reference that the person saw"
    fields = ["reference", "platform", "cause", "times", "first_at", "last_at"]

    @admin.display(description="LMS", ordering="platform__name")
    def lms(self, failure: FailedLaunch) -> str:
        return str(failure.platform or "Unknown")
