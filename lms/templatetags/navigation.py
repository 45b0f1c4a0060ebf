"""Tabs, which keep the teacher's choice of group."""

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.module_loading import import_string

from lms import registry

register = template.Library()


@register.simple_tag(takes_context=True)
def course_tabs(context: template.RequestContext) -> list[tuple[str, str, bool]]:
    course = context["course"]
    section = context["request"].path.removeprefix(course.get_absolute_url()).partition("/")[0]
    return [
        (tab.title, reverse(tab.url, args=[course.slug]) + _query(context), section in tab.sections)
        for tab in sorted(registry.TABS)
        if not tab.shown_if or import_string(tab.shown_if)(course)
    ]


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, title: str, url: str, *arguments: object) -> str:
    path = reverse(url, args=arguments)
    current = "page" if path == context["request"].path else "false"
    link = '<a href="{}{}" aria-current="{}">{}</a>'
    return format_html(link, path, _query(context), current, title)


def _query(context: template.RequestContext) -> str:
    cohort = context.get("cohort")
    return cohort.query if cohort else ""
