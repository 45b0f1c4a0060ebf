from django.http import Http404, HttpRequest, HttpResponse


def unbuilt(request: HttpRequest, **arguments: object) -> HttpResponse:
    """Holds the name of a page that others link to."""
    raise Http404
