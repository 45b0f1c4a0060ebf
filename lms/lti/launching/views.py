"""A launch's three steps. An LMS has no CSRF token to send: the login's secret does that job."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from lms.lti.launching import cookies, failures, id_tokens, logins, visits
from lms.lti.launching.claims import Launch, text
from lms.lti.launching.entering import enter
from lms.lti.launching.framing import allow_framing, unlisted_parent
from lms.lti.launching.logins import Login
from lms.lti.launching.refusals import REOPEN, LaunchRefused, StaleLaunch
from lms.lti.models.platforms import Platform
from lms.lti.platforms.addresses import origin_of, public_url

_PLATFORM = "lingauge.launching_platform"
_LOGIN_FIELDS = ("iss", "client_id", "lti_deployment_id", "login_hint", "lti_message_hint")
View = Callable[[HttpRequest], HttpResponse]


def _step(view: View) -> View:
    @csrf_exempt
    @never_cache
    @sensitive_post_parameters()
    @require_http_methods(["GET", "POST"])
    @wraps(view)
    def answer(request: HttpRequest) -> HttpResponse:
        try:
            response = view(request)
        except LaunchRefused as refusal:
            context = {
                "heading": refusal.heading,
                "advice": refusal.advice,
                "reference": failures.record(request.META.get(_PLATFORM), refusal.cause),
            }
            response = render(request, "lms/launching/refused.html", context, status=refusal.status)
        return allow_framing(response, request.META.get(_PLATFORM))

    return answer


@_step
def login(request: HttpRequest) -> HttpResponse:
    asked = (request.POST if request.method == "POST" else request.GET).dict()
    platform = _using(request, logins.platform_for(asked))
    begun, secret = Login.begin(platform, text(asked.get("lti_storage_target")))
    redirect_uri = public_url(request, reverse("lti-launch"))
    onward = logins.authorization_url(platform, begun, asked, redirect_uri)
    if not cookies.in_frame(request):
        response = HttpResponseRedirect(onward)
        secure, age = request.is_secure(), logins.LIFETIME
        response.set_cookie(begun.key, secret, age, secure=secure, httponly=True, samesite="Lax")
        return response
    if parent := unlisted_parent(request, platform):
        failures.record(
            platform,
            f"{parent} put Lingauge in a frame, which browsers will leave blank. "
            "If that site is your LMS, add it to the framing hosts.",
        )
    fields = {name: asked[name] for name in _LOGIN_FIELDS if name in asked}
    return _relay(request, platform, begun, "lti-login", fields, secret=secret, onward=onward)


@_step
def launch(request: HttpRequest) -> HttpResponse:
    begun, checked = _checked(request)
    if begun.is_proved_by(request.COOKIES.get(begun.key, "")):
        return _let_in(request, begun, checked)
    # The secret is in the platform's storage, or in a cookie that no cross-site request carries.
    fields = {name: request.POST[name] for name in ("state", "id_token")}
    return _relay(request, checked.platform, begun, "lti-finish", fields)


@_step
def finish(request: HttpRequest) -> HttpResponse:
    begun, checked = _checked(request)
    # Another site's form could bring a whole launch of its own, secret and all.
    if request.headers.get("Origin") != f"{request.scheme}://{request.get_host()}":
        raise LaunchRefused(
            "The launch's last step did not come from this site's own page. If every launch fails "
            "so, check that the proxy passes Host and X-Forwarded-Proto."
        )
    if not begun.is_proved_by(request.POST.get("secret") or request.COOKIES.get(begun.key, "")):
        raise LaunchRefused(
            "The browser that brought the launch could not show that it began it. If it happens "
            "often, check that the LMS's login and redirect URLs have the same host, with HTTPS.",
            heading="Reopen this from your course",
            advice=f"{REOPEN} If it happens again, update your browser and allow cookies.",
        )
    return _let_in(request, begun, checked)


def _using(request: HttpRequest, platform: Platform) -> Platform:
    request.META[_PLATFORM] = platform
    logins.check_in_use(platform)
    return platform


def _checked(request: HttpRequest) -> tuple[Login, Launch]:
    begun = Login.read(state := request.POST.get("state", ""))
    if (platform := Platform.objects.filter(pk=begun.platform_id).first()) is None:
        raise StaleLaunch("The LMS's registration was deleted during the launch.")
    _using(request, platform)
    logins.check_age(state)
    if error := text(request.POST.get("error"))[:50]:
        reason = text(request.POST.get("error_description"))[:200]
        raise StaleLaunch(
            f"The LMS would not sign the launch: {error}. {reason} Unless the person had been "
            "signed out of it, check the client ID, and the tool's redirect URI in the LMS."
        )
    return begun, id_tokens.checked_launch(platform, begun, request.POST.get("id_token", ""))


def _let_in(request: HttpRequest, begun: Login, checked: Launch) -> HttpResponse:
    id_tokens.use_up(begun)
    user, path = enter(checked)
    visits.begin(request, user)
    response = HttpResponseRedirect(path)
    if begun.key in request.COOKIES:
        response.delete_cookie(begun.key)
    return response


def _relay(
    request: HttpRequest,
    platform: Platform,
    begun: Login,
    action: str,
    fields: dict[str, str],
    **more: str,
) -> HttpResponse:
    """The page on which launch.js keeps or fetches the secret."""
    step: dict[str, Any] = {
        "key": begun.key,
        "storageTarget": begun.storage_target,
        "storageOrigin": origin_of(platform.authorization_url),
        "cookiePrefix": cookies.PREFIX,
        "cookieAttributes": cookies.ATTRIBUTES,
        "seconds": int(logins.LIFETIME.total_seconds()),
        **more,
    }
    context = {"action": reverse(action), "fields": fields, "step": step}
    return render(request, "lms/launching/relay.html", context)
