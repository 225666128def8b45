from dataclasses import dataclass
from typing import Any

import msgspec
from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse


@dataclass(frozen=True)
class SignedCookie:
    """Holds JSON that only this dashboard can have written. It reads only with the `salt` it was written with."""

    name: str
    route: str
    seconds: int
    salt: str = ""

    def read(self, request: HttpRequest) -> Any:
        try:
            return signing.loads(request.COOKIES.get(self.name, ""), salt=self.name + self.salt, max_age=self.seconds)
        except signing.BadSignature:
            return None

    def write(self, response: HttpResponse, value: object) -> None:
        response.set_cookie(
            self.name,
            signing.dumps(msgspec.to_builtins(value), salt=self.name + self.salt, compress=True),
            max_age=self.seconds,
            path=settings.PATH_PREFIX + self.route,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )

    def delete(self, response: HttpResponse) -> None:
        response.delete_cookie(self.name, settings.PATH_PREFIX + self.route, samesite="Lax")
