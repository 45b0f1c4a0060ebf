from django.http import HttpRequest, HttpResponse, JsonResponse

from lms.api.errors import body
from lms.middleware import Respond

_BAD_REQUEST = body("bad_request", "The request's host, headers or query cannot be read.")
_BY_STATUS = {
    404: body("not_found", "The API has no such path."),
    500: body("server_error", "Something went wrong on the server. Its log has the cause."),
}


def errors_as_json(respond: Respond) -> Respond:
    """Gives the API's shape to the errors that Django answers by itself, as pages."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        is_error = response.status_code >= 400 and request.path_info.startswith("/api/")
        if is_error and response.get("Content-Type") != "application/json":
            # Changed in place, so that it keeps its headers and is not logged a second time.
            error = JsonResponse(_BY_STATUS.get(response.status_code, _BAD_REQUEST))
            response.content = error.content
            response["Content-Type"] = error["Content-Type"]
            response["Content-Length"] = len(error.content)
        return response

    return middleware
