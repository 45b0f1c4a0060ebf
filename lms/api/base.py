"""What every request goes through: the key, its throttle, its rights and idempotency."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from rest_framework.exceptions import PermissionDenied
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from lms.api import idempotency
from lms.api.usage import throttle
from lms.models import ApiKey, Course


class KeyView(GenericAPIView[Any]):
    # Its POST changes nothing, so a read key may send it, and to an archived course too.
    only_reads = False

    @property
    def key(self) -> ApiKey:
        return cast(ApiKey, self.request.auth)

    @classmethod
    def writes(cls, method: str) -> bool:
        return method in ("PUT", "PATCH", "DELETE") or (method == "POST" and not cls.only_reads)

    def find_course(self) -> Course | None:
        """The course that the path names, if it names one."""
        return None

    def check_writable(self) -> None:
        """Refuse a write that the key has the right to make, but that cannot be made now."""

    def prepare(self, request: Request) -> None:
        """Do the slow part of a write here, such as asking a model, and keep the outcome on `self`.

        With an Idempotency-Key, `post` runs in a transaction, which on SQLite stops all other
        writers. This runs before it, and must change nothing that matters if it runs twice.
        """

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        throttle.admit(self.key)
        self.find_course()  # An outsider gets 404 before anything is said about their request.
        method = str(request.method)
        if self.writes(method) and method in self.allowed_methods:
            if self.key.is_read_only:
                raise PermissionDenied("This API key can only read.", "read_only_key")
            # `dispatch` looks the handler up next, on this instance, which serves one request.
            setattr(self, method.lower(), partial(self._write, getattr(self, method.lower())))

    def options(self, request: Any, *args: Any, **kwargs: Any) -> Response:
        """Only the Allow header. The schema says the rest."""
        return Response()

    def _write(self, handler: Callable[..., Response], request: Request, **path: Any) -> Response:
        def prepare() -> None:
            self.check_writable()
            self.prepare(request)

        act = partial(handler, request, **path)
        if request.method == "POST" and idempotency.HEADER in request.headers:
            return idempotency.Attempt(request, self.key, self.find_course()).run(prepare, act)
        prepare()
        return act()
