"""Cursor paging. Every list is ordered by one unique column that never changes, so pages hold while data arrives."""

import re
from base64 import b64decode
from bisect import bisect_left, bisect_right
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from dashboard.history.at_once import at_once

DEFAULT_LIMIT = 100
MAX_LIMIT = 1000
_CURSOR = re.compile(rb"(?:[orp]=[^&=]+(?:&|$))*")
_BAD_CURSOR = {"cursor": ["This is not a cursor from a `next` or `previous` link."]}
_POSITION = re.compile(r"[^\x00-\x1f]+")


class Pager(CursorPagination):
    def __init__(self, ordering: str, limit: int) -> None:
        self.ordering = (ordering,)
        self.page_size = limit

    def rows(self, queryset: QuerySet[Any], request: Request, pinned: dict[str, str]) -> list[Any]:
        """`pinned` are parameters for the links to the other pages."""
        try:
            rows = self.paginate_queryset(at_once(queryset), request) or []
        except ValueError as error:  # Text, where the column holds numbers.
            raise ValidationError(_BAD_CURSOR) from error
        self._link_to(request, pinned)
        return rows

    def _link_to(self, request: Request, pinned: dict[str, str]) -> None:
        url = settings.PUBLIC_URL + request.get_full_path() if settings.PUBLIC_URL else request.build_absolute_uri()
        for name, value in pinned.items():
            url = replace_query_param(url, name, value)
        self.base_url = url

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
        raise ValidationError(_BAD_CURSOR)


class MemoryPager(Pager):
    """The same cursors, over positions that are at hand."""

    def positions(self, ordered: list[str], request: Request, pinned: dict[str, str]) -> list[str]:
        cursor, size = self.decode_cursor(request), self.page_size or DEFAULT_LIMIT
        if cursor and cursor.position is not None and cursor.reverse:
            end = bisect_left(ordered, str(cursor.position))
            start = max(0, end - size)
        else:
            start = bisect_right(ordered, str(cursor.position)) if cursor and cursor.position is not None else 0
            end = start + size
        self._link_to(request, pinned)
        self._shown = ordered[start:end]
        self.has_previous, self.has_next = start > 0, end < len(ordered)
        return self._shown

    def get_next_link(self) -> str | None:
        return self._link(self._shown[-1:], reverse=False) if self.has_next else None

    def get_previous_link(self) -> str | None:
        return self._link(self._shown[:1], reverse=True) if self.has_previous else None

    def _link(self, edge: list[Any], reverse: bool) -> str:
        return self.encode_cursor(Cursor(0, reverse, edge[0] if edge else None))
