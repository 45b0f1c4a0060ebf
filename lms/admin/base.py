"""Admin behaviour that the core and the activity apps share."""

from copy import deepcopy
from datetime import timedelta
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef
from django.forms import ModelChoiceField
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin

from lms import registry, training
from lms.admin.deletion import counted_deletion
from lms.archives import is_archived, refuse_if_archived
from lms.models import Course, Job, Learner, Predictor

MANAGE_MODELS = "lms.change_modelversion"
_VERSIONS_SHOWN = 10
_FAILURES_SHOWN = 5
# A part that is still needed is tried again well within this time. Its essay may have been deleted.
_FAILURE_LAPSES_AFTER = timedelta(days=1)


class PanelAdmin(ModelAdmin):
    """Shows panels above the form of an existing row, and keeps an earlier term's rows as is."""

    change_form_outer_before_template = "admin/lms/panels.html"
    list_per_page = 50  # The theme takes 2 ms to draw a row.

    def panels(self, request: HttpRequest, obj: Any) -> list[str]:
        return []

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        is_frozen = is_archived(obj) and not isinstance(obj, Course)
        return not is_frozen and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A whole term or a whole learner may go, and takes its rows with it."""
        is_frozen = is_archived(obj) and not isinstance(obj, Course | Learner)
        if is_frozen and self.is_own_page(request):
            return False
        return super().has_delete_permission(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return counted_deletion(list(objs), self.model, request, self.admin_site)

    def is_own_page(self, request: HttpRequest) -> bool:
        page = getattr(request.resolver_match, "url_name", None) or ""
        return page.startswith(f"{self.opts.app_label}_{self.opts.model_name}_")

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **options: Any) -> Any:
        form = super().get_form(request, obj, *args, **options)
        form.base_fields = deepcopy(form.base_fields)  # Requests share the declared ones.
        for name, field in form.base_fields.items():
            if isinstance(field, ModelChoiceField):  # So that nothing joins an earlier term.
                field.validators = [*field.validators, refuse_if_archived]
            # Staff still decide who may read one.
            field.disabled |= is_archived(obj) and name != "instructors"
        return form

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any
    ) -> HttpResponse:
        if options.get("obj") and not context["is_popup"]:
            context["panels"] = self.panels(request, options["obj"])
        return super().render_change_form(request, context, *args, **options)

    def post_url(self, name: str, view: Any, permission: str = MANAGE_MODELS) -> URLPattern:
        """A button's address below a row's own. `view` takes the request and the row."""

        def handle(request: HttpRequest, object_id: str) -> HttpResponse:
            if not request.user.has_perm(permission):
                raise PermissionDenied
            if (obj := self.get_object(request, object_id)) is None:
                raise Http404
            refuse_if_archived(obj)
            return view(request, obj)

        return path(
            f"<int:object_id>/{name}/",
            self.admin_site.admin_view(require_POST(handle)),
            name=f"{self.opts.app_label}_{self.opts.model_name}_{name}",
        )


class FixedOnceSaved(PanelAdmin):
    """Locks `fixed_fields`, which other rows rely on. Read-only ones would skip unique checks."""

    fixed_fields: list[str] = []

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **options: Any) -> Any:
        form = super().get_form(request, obj, *args, **options)
        for name in set(self.fixed_fields) & set(form.base_fields) if obj else ():
            form.base_fields[name].disabled = True
        return form


class RecordAdmin(PanelAdmin):
    """For rows that only the product's rules may write. They go when their owner is deleted."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not self.is_own_page(request) and super().has_delete_permission(request, obj)


class SubjectAdmin(PanelAdmin):
    """For a course or a scale: shows its model's versions, with Retrain and Roll back."""

    def get_urls(self) -> list[URLPattern]:
        return [self.post_url("retrain", self._retrain), *super().get_urls()]

    def panels(self, request: HttpRequest, obj: Any) -> list[str]:
        predictor = Predictor.objects.of(obj, self._kind())
        unfinished = _unfinished_jobs(predictor)
        newest = predictor.versions.all()[:_VERSIONS_SHOWN]
        context = {
            "predictor": predictor,
            "kind": registry.MODEL_KINDS[predictor.kind],
            "unfinished": unfinished,
            "is_busy": any(job.is_active for job in unfinished),
            "figures": predictor.live and training.figures_of(predictor.live),
            "versions": newest,
            "retrain_url": "" if is_archived(obj) else subject_url(obj, "retrain"),
        }
        return [render_to_string("admin/lms/model.html", context, request)]

    def _kind(self) -> str:
        return next(
            name for name, kind in registry.MODEL_KINDS.items() if kind.subject is self.model
        )

    def _retrain(self, request: Any, obj: Any) -> HttpResponse:
        job = training.retrain(Predictor.objects.of(obj, self._kind()), by=request.user)
        self.log_change(request, obj, f"Started retraining as job {job.pk}.")
        if request.user.has_perm("lms.view_job"):
            return redirect("admin:lms_job_change", job.pk)
        return redirect(subject_url(obj))  # It shows the progress too.


def _unfinished_jobs(predictor: Predictor) -> list[Job]:
    """Failures that no retry has replaced, all that run, and for each other kind one that waits."""
    later = predictor.jobs.filter(kind=OuterRef("kind"), pk__gt=OuterRef("pk"))
    failed = (
        predictor.jobs.filter(state=Job.State.FAILED)
        .exclude(Exists(later.filter(part=OuterRef("part"))))
        .exclude(Exists(later), finished_at__lt=timezone.now() - _FAILURE_LAPSES_AFTER)
    )
    active = list(predictor.jobs.filter(state__in=Job.ACTIVE))
    running = [job for job in active if job.state == Job.State.RUNNING]
    under_way = {job.kind for job in running}
    waiting = {job.kind: job for job in active if job.kind not in under_way}
    return [*failed[:_FAILURES_SHOWN], *running, *waiting.values()]


def subject_url(subject: Any, page: str = "change") -> str:
    names = subject._meta
    return reverse(f"admin:{names.app_label}_{names.model_name}_{page}", args=[subject.pk])


def provenance(request: HttpRequest, course: Course) -> str:
    """A panel that says so if the course's content is model-written or simulated."""
    return render_to_string("lms/provenance.html", {"course": course}, request)
