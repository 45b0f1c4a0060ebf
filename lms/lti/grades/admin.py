from django.contrib import admin

from lms.admin.base import RecordAdmin
from lms.lti.models.grades import Column, Grade


@admin.register(Grade)
class GradeAdmin(RecordAdmin):
    list_display = ["learner", "column__context", "column", "shown", "state", "sent_at", "cause"]
    list_filter = ["state", "column__context__deployment__platform"]
    list_select_related = ["learner", "column__context__course"]
    search_fields = ["learner__name", "learner__external_id", "column__context__course__title"]
    fields = [
        *("learner", "person", "column", "shown", "score", "maximum", "submitted_at"),
        *("state", "cause", "faults", "due_at", "stamp", "sent_at"),
    ]


@admin.register(Column)
class ColumnAdmin(RecordAdmin):
    list_display = ["__str__", "context", "url", "problem"]
    list_select_related = ["context__course"]
    search_fields = ["context__course__title"]
    fields = ["context", "kind", "activity_id", "choice", "url", "problem", "check_at"]
