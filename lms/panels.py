from django.http import HttpRequest
from django.template.loader import render_to_string

from lms import registry


def render_panels(hook: registry.Hook, request: HttpRequest, subject: object) -> list[str]:
    return [
        render_to_string(panel.template, panel.context, request)
        for panel in registry.call(hook, request, subject)
        if panel
    ]
