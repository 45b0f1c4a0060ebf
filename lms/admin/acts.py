from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from lms.admin.base import RecordAdmin
from lms.models.acts import Act


@admin.register(Act)
class ActAdmin(RecordAdmin):
    list_display = ["created_at", "kind", "actor", "course", "whose", "about", "marks"]
    list_filter = ["kind", "course", "created_at"]
    list_select_related = ["learner", "account"]
    search_fields = ["actor", "about", "learner__name", "learner__external_id", "account__username"]
    fields = list_display
    show_full_result_count = False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description="Learner or account")
    def whose(self, act: Act) -> str:
        if act.kind in (Act.Kind.COURSE_DELETION, Act.Kind.NEW_TERM):
            return "Everyone in it"
        return str(act.learner or act.account or "Erased")
