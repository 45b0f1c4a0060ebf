"""The page on which a teacher chooses what an LMS's new link opens."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from lms.access import instructed_course
from lms.lti.linking.forms import ActivitiesForm
from lms.lti.linking.pickers import pickers_of
from lms.lti.linking.replies import reply
from lms.lti.models.platforms import Product
from lms.lti.platforms.addresses import public_url
from lms.pages import posted, user_of


@never_cache
@login_required
def picker(request: HttpRequest, slug: str, picker_id: int) -> HttpResponse:
    course = instructed_course(request, slug)
    picker = pickers_of(user_of(request), slug).filter(pk=picker_id).first()
    if picker is None:
        return render(request, "lms/lti/linking/lapsed.html", {"course": course}, status=404)
    form = ActivitiesForm(posted(request), course=course, multiple=picker.accepts_multiple)
    context = {"course": course, "picker": picker, "form": form}
    is_cancelled = "cancel" in request.POST
    if is_cancelled and picker.context.platform.product == Product.OPEN_EDX:
        # It takes an empty reply as the order to delete what was chosen before.
        return render(request, "lms/lti/linking/cancelled.html", context)
    if is_cancelled or (picker.accepts_links and form.is_valid()):
        chosen = [] if is_cancelled else form.cleaned_data["chosen"]
        token = reply(picker, chosen, public_url(request, reverse("lti-launch")))
        return render(request, "lms/lti/linking/reply.html", context | {"token": token})
    return render(request, "lms/lti/linking/picker.html", context)
