"""The admin's look and menu."""

from typing import Any

from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse_lazy

MENU = {
    "School": [
        ("Courses", "school", "lms.course"),
        ("Learners", "groups", "lms.learner"),
        ("Learners' groups", "workspaces", "lms.group"),
    ],
    "Comprehension": [
        ("Texts", "menu_book", "comprehension.text"),
        ("Sentences", "translate", "comprehension.sentence"),
        ("HITs", "extension", "comprehension.hit"),
        ("Submissions", "edit_note", "comprehension.submission"),
    ],
    "Writing": [
        ("Scales", "straighten", "essays.scale"),
        ("Assignments", "assignment", "essays.assignment"),
        ("Essays", "article", "essays.essay"),
    ],
    "LMS connections": [
        ("LMSes", "hub", "lti.platform"),
        ("Registration links", "add_link", "lti.registrationlink"),
        ("LMS courses", "school", "lti.context"),
        ("Failed launches", "error", "lti.failedlaunch"),
        ("Gradebook columns", "view_column", "lti.column"),
        ("Grades sent", "outbox", "lti.grade"),
        ("Signing keys", "vpn_key", "lti.signingkey"),
    ],
    "Operation": [
        ("Model versions", "history", "lms.modelversion"),
        ("Jobs", "pending_actions", "lms.job"),
        ("Sensitive acts", "policy", "lms.act"),
        ("API keys", "key", "lms.apikey"),
        ("Lockouts", "lock_clock", "lms.tries"),
        ("Users", "person", "auth.user"),
        ("Groups", "admin_panel_settings", "auth.group"),
    ],
}


def _item(title: str, icon: str, model: str) -> dict[str, Any]:
    app, name = model.split(".")

    def may_see(request: HttpRequest) -> bool:
        return any(request.user.has_perm(f"{app}.{verb}_{name}") for verb in ("view", "change"))

    link = reverse_lazy(f"admin:{app}_{name}_changelist")
    return {"title": title, "icon": icon, "link": link, "permission": may_see}


UNFOLD = {
    "SITE_TITLE": "Lingauge admin",
    "SITE_HEADER": "Lingauge",
    "SITE_SYMBOL": "translate",
    "THEME": "light",
    "DASHBOARD_CALLBACK": "lms.admin.overview.add_models",
    "SITE_FAVICONS": [{"rel": "icon", "href": lambda request: static("lms/icon.svg")}],
    "STYLES": [lambda request: static("lms/panels.css")],
    "SCRIPTS": [lambda request: static("lms/live.js")],
    "COLORS": {
        "primary": {
            str(shade): f"oklch({lightness}% {chroma} 255)"
            for shade, lightness, chroma in [
                (50, 97, 0.01), (100, 94, 0.03), (200, 88, 0.06), (300, 80, 0.1),
                (400, 70, 0.13), (500, 58, 0.15), (600, 48, 0.15), (700, 42, 0.13),
                (800, 36, 0.11), (900, 30, 0.09), (950, 24, 0.07),
            ]
        }
    },
    "SIDEBAR": {
        "navigation": [
            {"title": title, "items": [_item(*item) for item in items]}
            for title, items in MENU.items()
        ]
    },
}  # fmt: skip
