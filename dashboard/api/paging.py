"""Cursor paging. Every list is ordered by one unique column that never changes, so pages hold while data arrives."""

import re
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request

DEFAULT_LIMIT = 100
MAX_LIMIT = 1000
_POSITION = re.compile(r"[ -~]{1,600}")


class Pager(CursorPagination):
    def __init__(self, ordering: str, limit: int) -> None:
        self.ordering = (ordering,)
        self.page_size = limit

    def rows(self, queryset: QuerySet[Any], request: Request) -> list[Any]:
        rows = self.paginate_queryset(queryset, request) or []
        if settings.PUBLIC_URL:
            self.base_url = settings.PUBLIC_URL + request.get_full_path()
        return rows

    def decode_cursor(self, request: Request) -> Cursor | None:
        try:
            cursor = super().decode_cursor(request)
            if cursor is None or cursor.position is None or _POSITION.fullmatch(str(cursor.position)):
                return cursor
        except NotFound:
            pass
        raise ValidationError({"cursor": ["This is not a cursor from a `next` or `previous` link."]})
