from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest

from lms import registry
from lms.admin.base import FixedOnceSaved, SubjectAdmin, provenance
from lms.admin.deletion import counted_deletion
from lms.models import Course, Group, Learner
from lms.panels import render_panels
from lms.people.learners import delete_group
from lms.registry import Hook


@admin.register(Course)
class CourseAdmin(SubjectAdmin):
    list_display = ["title", "slug", "language", "learner_count"]
    search_fields = ["title", "slug"]
    fields = ["title", "slug", "language", "time_zone", "instructors"]
    prepopulated_fields = {"slug": ["title"]}
    autocomplete_fields = ["instructors"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Course]:
        courses = super().get_queryset(request)
        return courses.annotate(learner_count=Count("learners")).order_by("title")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return counted_deletion(list(objs), Course, request, self.admin_site)

    @admin.display(description="Learners", ordering="learner_count")
    def learner_count(self, course: Course) -> int:
        return vars(course)["learner_count"]

    def panels(self, request: HttpRequest, obj: Course) -> list[str]:
        panels = [provenance(request, obj), *super().panels(request, obj)]
        if request.user.has_perm("lms.view_learner"):
            panels += render_panels(Hook.COURSE_ADMIN_PANEL, request, obj)
        return panels


@admin.register(Group)
class GroupAdmin(FixedOnceSaved):
    list_display = ["name", "course"]
    list_filter = ["course"]
    list_select_related = ["course"]
    search_fields = ["name"]
    fields = ["course", "name"]
    fixed_fields = ["course"]
    autocomplete_fields = ["course"]

    def delete_model(self, request: HttpRequest, obj: Group) -> None:
        delete_group(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Group]) -> None:
        for group in queryset:
            delete_group(group)


class LearnerForm(forms.ModelForm[Learner]):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        field: Any = self.fields.get("groups")  # Staff who may only view have no fields.
        if field and self.instance.pk:
            field.queryset = self.instance.course.groups.all()
        elif field:
            field.queryset = Group.objects.select_related("course").order_by("course", "name")
            field.label_from_instance = lambda group: f"{group.course}: {group}"

    def clean_groups(self) -> QuerySet[Group]:
        groups, course = self.cleaned_data["groups"], self.cleaned_data.get("course")
        if course and (stray := groups.exclude(course=course).first()):
            raise forms.ValidationError(f"{stray} is a group of another course.")
        return groups


@admin.register(Learner)
class LearnerAdmin(FixedOnceSaved):
    form = LearnerForm
    list_display = ["__str__", "external_id", "course", "is_simulated", "is_trial", "created_at"]
    list_filter = ["course", "is_active", "is_simulated", "is_trial"]
    list_select_related = ["course"]
    search_fields = ["name", "external_id", "email"]
    fields = [
        "course",
        "external_id",
        "name",
        "email",
        "first_language",
        "groups",
        "is_active",
        "user",
    ]
    fixed_fields = ["course"]
    autocomplete_fields = ["course", "user"]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        registry.call(Hook.REGROUPED, form.instance.course)

    def panels(self, request: HttpRequest, obj: Learner) -> list[str]:
        return [provenance(request, obj.course), *render_panels(Hook.LEARNER_PANEL, request, obj)]
