"""Times the admin's pages for each kind of row, on the course in LINGAUGE_HOME."""

import json
from collections.abc import Iterator

import django

from benchmarks.page_timing import Timing, as_web_process, client_of, time_page

REPEATS = 2


def pages() -> Iterator[tuple[str, str]]:
    from django.contrib import admin
    from django.urls import reverse

    from lms.models import Course

    yield "index", reverse("admin:index")
    course = Course.objects.get()
    for model, model_admin in admin.site._registry.items():
        name, prefix = model._meta.label, f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield f"{name} list", (rows := reverse(f"{prefix}_changelist"))
        if model_admin.search_fields:
            yield f"{name} search", f"{rows}?q=learner+9"
        for field in model_admin.list_filter:
            if str(field).endswith("course"):
                yield f"{name} filter", f"{rows}?{field}__id__exact={course.pk}"
        yield f"{name} add", reverse(f"{prefix}_add")
        if row := model._default_manager.order_by("pk").first():
            for page in ("change", "delete"):
                yield f"{name} {page}", reverse(f"{prefix}_{page}", args=[row.pk])


def time_admin() -> dict[str, Timing]:
    from django.contrib.auth.models import User

    client = client_of(User.objects.create_superuser("timing the admin"))
    found = {f"admin: {label}": time_page(client, url, REPEATS) for label, url in pages()}
    return {label: timing for label, timing in found.items() if timing}


if __name__ == "__main__":
    django.setup()
    with as_web_process():
        print(json.dumps(time_admin()))
