from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from lms.lti.platforms import keys


@require_safe
@cache_control(public=True, max_age=60)  # Short, so that a dropped key is soon gone everywhere.
def key_set(request: HttpRequest) -> JsonResponse:
    return JsonResponse(keys.key_set())
