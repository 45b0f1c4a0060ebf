from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse

from lms.admin.base import PanelAdmin, subject_url
from lms.lti.models.platforms import Product, RegistrationLink
from lms.lti.platforms.addresses import public_url
from lms.lti.platforms.admin.forms import AddressedForm
from lms.lti.platforms.tool import Tool


@admin.register(RegistrationLink)
class RegistrationLinkAdmin(PanelAdmin):
    form = AddressedForm
    fields = ["name", "product", "address", "other_hosts"]
    list_display = ["name", "address", "created_at", "used_at", "fault"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"product": Product.MOODLE}

    def formfield_for_choice_field(
        self, db_field: Any, request: HttpRequest, **options: Any
    ) -> Any:
        options["choices"] = [each for each in Product.choices if each[0] != Product.OPEN_EDX]
        return super().formfield_for_choice_field(db_field, request, **options)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def response_add(self, request: HttpRequest, obj: RegistrationLink, *args: Any) -> HttpResponse:
        return redirect(subject_url(obj))

    def panels(self, request: HttpRequest, obj: RegistrationLink) -> list[str]:
        context = {
            "link": obj,
            "is_usable": RegistrationLink.objects.usable().contains(obj),
            "url": public_url(request, f"{reverse('lti-register')}?key={obj.secret}"),
            "tool": Tool.at(request),
        }
        return [render_to_string("admin/lti/link.html", context, request)]
