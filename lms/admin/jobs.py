from django.contrib import admin
from django.http import HttpRequest
from django.template.loader import render_to_string

from lms import training
from lms.admin.base import RecordAdmin, subject_url
from lms.models import Job
from lms.waiting import why_waiting


@admin.register(Job)
class JobAdmin(RecordAdmin):
    list_display = ["__str__", "owner", "state", "created_at", "finished_at", "error"]
    list_filter = ["state", "kind"]
    list_select_related = ["predictor", "course"]
    fields = ["kind", "owner", "arguments", "created_by", "created_at"]

    def panels(self, request: HttpRequest, obj: Job) -> list[str]:
        context = {
            "job": obj,
            "why_waiting": why_waiting(obj),
            "figures": obj.version and training.figures_of(obj.version),
            "subject_url": subject_url(obj.subject),
        }
        return [render_to_string("admin/lms/job.html", context, request)]
