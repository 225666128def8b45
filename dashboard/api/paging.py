"""Cursor paging. Every list is ordered by one unique column that never changes, so pages hold while data arrives."""

import re
from base64 import b64decode
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

DEFAULT_LIMIT = 100
MAX_LIMIT = 1000
_CURSOR = re.compile(rb"(?:[orp]=[^&=]+(?:&|$))*")
_POSITION = re.compile(r"[^\x00-\x1f]+")


class Pager(CursorPagination):
    def __init__(self, ordering: str, limit: int) -> None:
        self.ordering = (ordering,)
        self.page_size = limit

    def rows(self, queryset: QuerySet[Any], request: Request, pinned: dict[str, str]) -> list[Any]:
        """`pinned` are parameters for the links to the other pages."""
        rows = self.paginate_queryset(queryset, request) or []
        if settings.PUBLIC_URL:
            self.base_url = settings.PUBLIC_URL + request.get_full_path()
        for name, value in pinned.items():
            self.base_url = replace_query_param(self.base_url or "", name, value)
        return rows

    def decode_cursor(self, request: Request) -> Cursor | None:
        try:
            # The stock decoder skips what is not base64, and so takes most mistakes for the first page.
            if not _CURSOR.fullmatch(b64decode(request.query_params.get("cursor", ""), validate=True)):
                raise NotFound
            cursor = super().decode_cursor(request)
            if cursor is None or cursor.position is None or _POSITION.fullmatch(str(cursor.position)):
                return cursor
        except (NotFound, ValueError):
            pass
        raise ValidationError({"cursor": ["This is not a cursor from a `next` or `previous` link."]})
