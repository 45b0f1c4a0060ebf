from functools import wraps
from http import HTTPStatus
from typing import cast

from django.contrib import admin
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse

from lms.pages import user_of
from lms.signing_in import browsers, provisional
from lms.signing_in.throttling import View, for_signing_in, throttled


def _door(form: View) -> View:
    @throttled(for_signing_in)
    @wraps(form)
    def sign_in(request: HttpRequest) -> HttpResponse:
        response = form(request)
        if response.status_code == HTTPStatus.FOUND:
            browsers.remember(request, response, user_of(request))
            provisional.hold_if_marked(request, onward=response["Location"])
        return response

    return sign_in


to_site = _door(cast(View, LoginView.as_view()))
to_admin = _door(admin.site.login)
