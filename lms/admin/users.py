"""Django's user and group pages, in the admin's theme."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, Permission, User
from django.forms import BooleanField
from django.http import HttpRequest
from unfold import forms
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldBooleanSwitchWidget

from lms.models.acts import Act

admin.site.unregister([User, Group])


class NewUserForm(forms.UserCreationForm):
    is_teacher = BooleanField(
        label="Teacher",
        required=False,
        widget=UnfoldBooleanSwitchWidget,
        help_text="Gives the permission “Can add course”, so that they can start courses of "
        "their own on the site. It does not let them into the admin.",
    )


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User], ModelAdmin):
    form = forms.UserChangeForm
    add_form = NewUserForm
    change_password_form = forms.AdminPasswordChangeForm
    add_fieldsets = (*auth_admin.UserAdmin.add_fieldsets, (None, {"fields": ["is_teacher"]}))

    def log_change(self, request: Any, obj: User, message: Any) -> Any:
        if request.resolver_match.url_name == "auth_user_password_change":
            Act.objects.record(Act.Kind.PASSWORD_RESET, request.user, account=obj)
        return super().log_change(request, obj, message)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if form.cleaned_data.get("is_teacher"):
            permission = Permission.objects.get_by_natural_key("add_course", "lms", "course")
            form.instance.user_permissions.add(permission)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ModelAdmin):
    pass
