from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from lms.models.sign_ins import Tries
from lms.signing_in.tries import lockouts


@admin.register(Tries)
class LockoutAdmin(ModelAdmin):
    list_display = ["kind", "account", "address", "ends_at"]
    list_display_links = None
    fields = list_display
    search_fields = ["account__username", "address"]
    actions = ["lift"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tries]:
        return lockouts().select_related("account").order_by("-ends_at")

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)
        return actions

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.action(description="Lift the selected lockouts", permissions=["delete"])
    def lift(self, request: HttpRequest, chosen: QuerySet[Tries]) -> None:
        chosen.delete()
        self.message_user(request, "They can try again now.")
