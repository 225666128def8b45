import hashlib
import json
import re
from functools import cache
from pathlib import Path

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

from dashboard.web.manual import finding_page

_STATIC = Path(__file__).parent / "static"


def page_pattern() -> str:
    """Matches the address of every page. The front end's build lists them, from `frontend/src/app/pages.ts`."""
    paths = ["signin", *json.loads((_STATIC / "pages.json").read_text())]
    return "^(?:" + "|".join(re.sub(r":\w+", "[^/]+", path) + ("/?" if path else "") for path in paths) + ")$"


def render_page(request: HttpRequest, template: str, **context: str) -> HttpResponse:
    common = {"prefix": settings.PATH_PREFIX, "bundle": _bundle_version()}
    return render(request, f"web/{template}.html", {**common, **context})


@require_safe
@never_cache
def shell(request: HttpRequest) -> HttpResponse:
    """The same for every page and every visitor; it holds no data."""
    return render_page(request, "shell")


@require_safe
def finding_docs(request: HttpRequest, code: str) -> HttpResponse:
    """Open to all, like the shell: it is part of the manual."""
    text = finding_page(code)
    if text is None:
        raise Http404
    article = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    return render_page(request, "manual", code=code, article=article)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return JsonResponse({"detail": "There is nothing at this address."}, status=404)


@cache
def _bundle_version() -> str:
    """In the bundle's address, so that no browser keeps an old one after an upgrade."""
    files = sorted(_STATIC.glob("*.*"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
