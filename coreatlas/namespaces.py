"""A viewer's namespaces on the command line."""

from argparse import _ActionsContainer
from typing import Any


def add_namespaces(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--namespace",
        dest="namespaces",
        metavar="NAME",
        action="extend",
        type=lambda text: text.split(","),
        help="limit a viewer to this namespace; repeat it, or separate several with commas",
    )


def describe_limit(holder: Any) -> str:
    return "(all)" if holder.namespaces is None else ",".join(holder.namespaces) or "(none)"
