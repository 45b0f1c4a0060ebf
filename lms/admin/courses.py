from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest

from lms.admin.base import FixedOnceSaved, SubjectAdmin, provenance
from lms.models import Course, Group
from lms.panels import render_panels
from lms.people.learners import delete_group
from lms.personal_data.erasure import delete_course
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

    def delete_model(self, request: Any, obj: Course) -> None:
        delete_course(obj, request.user)

    def delete_queryset(self, request: Any, queryset: QuerySet[Course]) -> None:
        for course in queryset:
            delete_course(course, request.user)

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
