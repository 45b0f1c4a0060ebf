"""Compresses static files as they are served, since no collectstatic step has done so."""

import gzip
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import patch_vary_headers
from whitenoise.middleware import WhiteNoiseMiddleware

_TEXT = (".css", ".js", ".svg")
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))")


class StaticFiles(WhiteNoiseMiddleware):
    @staticmethod
    def serve(static_file: Any, request: HttpRequest) -> HttpResponseBase:
        response = WhiteNoiseMiddleware.serve(static_file, request)
        if not request.path.endswith(_TEXT):
            return response
        patch_vary_headers(response, ["Accept-Encoding"])
        is_whole = request.method == "GET" and response.status_code == 200
        if not is_whole or not _ACCEPTS_GZIP.search(request.headers.get("Accept-Encoding", "")):
            return response
        with response.file_to_stream as file:
            body = _compressed(file.name, response["ETag"])
        changed = {"Content-Encoding": "gzip", "Content-Length": len(body)}
        return HttpResponse(body, headers={**response.headers, **changed})


@lru_cache(maxsize=500)
def _compressed(path: str, etag: str) -> bytes:
    """The tag changes when the file does."""
    return gzip.compress(Path(path).read_bytes(), compresslevel=6, mtime=0)
