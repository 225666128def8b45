import hashlib
import json
import re
from functools import cache
from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

from dashboard.web.manual import finding_page

_STATIC = Path(__file__).parent / "static"
_CONTENT_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


def page_pattern() -> str:
    """Matches the address of every page. The front end's build lists them, from `frontend/src/app/pages.ts`."""
    paths = ["signin", *json.loads((_STATIC / "pages.json").read_text())]
    return "^(?:" + "|".join(re.sub(r":\w+", "[^/]+", path) + ("/?" if path else "") for path in paths) + ")$"


@require_safe
@never_cache
def shell(request: HttpRequest) -> HttpResponse:
    """The same for every page and every visitor; it holds no data."""
    response = render(request, "web/shell.html", {"bundle": _bundle_version()})
    response["Content-Security-Policy"] = _CONTENT_POLICY
    return response


@require_safe
def finding_docs(request: HttpRequest, code: str) -> HttpResponse:
    """Open to all, like the shell: it is part of the manual."""
    text = finding_page(code)
    if text is None:
        raise Http404
    article = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    response = render(request, "web/manual.html", {"bundle": _bundle_version(), "code": code, "article": article})
    response["Content-Security-Policy"] = _CONTENT_POLICY
    return response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return JsonResponse({"detail": "There is nothing at this address."}, status=404)


@cache
def _bundle_version() -> str:
    """In the bundle's address, so that no browser keeps an old one after an upgrade."""
    files = sorted(_STATIC.glob("app.*"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
