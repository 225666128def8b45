"""Answers in CSV."""

from collections.abc import Iterable, Sequence

from django.http import HttpResponse
from rest_framework.exceptions import ParseError
from rest_framework.request import Request
from rest_framework.response import Response

from cpumodel.tables import CSV_COLUMNS, to_csv

MAX_CSV_ROWS = 100_000


def wants_csv(request: Request, asked_format: str | None) -> bool:
    if asked_format:
        return asked_format == "csv"
    try:
        return request._request.get_preferred_type(["application/json", "text/csv"]) == "text/csv"
    except ValueError as error:
        raise ParseError("The Accept header cannot be read.") from error


def csv_response(table: str, results: Iterable[object]) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{table}.csv"'}
    return HttpResponse(to_csv(CSV_COLUMNS[table], results), content_type="text/csv; charset=utf-8", headers=headers)


def one_page(table: str, results: Sequence[object], as_csv: bool) -> HttpResponse:
    """For a list that is summed over the fleet, and so has no later pages."""
    return csv_response(table, results) if as_csv else Response({"next": None, "previous": None, "results": results})
