from argparse import ArgumentParser, Namespace

from django.core.exceptions import ValidationError
from django.db import IntegrityError

from coreatlas.namespaces import add_namespaces, describe_limit
from coreatlas.options import CommandError, add_data_dir
from coreatlas.output import print_lines, utc_text
from coreatlas.store import open_store
from cpumodel.drawing.terminal import table
from cpumodel.moments import rfc3339, to_datetime
from cpumodel.times import parse_expiry
from dashboard import clock


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    create = actions.add_parser("create", help="print a new token; it is not shown again")
    create.add_argument("name")
    create.add_argument("--role", required=True, choices=("agent", "viewer", "operator", "admin"))
    create.add_argument("--expires", metavar="WHEN", help="a duration such as 90d, a date or a time (default: never)")
    add_namespaces(create)
    revoke = actions.add_parser("revoke", help="end a token, and close its connections")
    revoke.add_argument("name")
    for action in (create, revoke, actions.add_parser("list", help="list the tokens, without their secrets")):
        add_data_dir(action)


def run(options: Namespace) -> int:
    open_store(options.data_dir)
    try:
        {"create": _create, "revoke": _revoke, "list": _list}[options.action](options)
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    return 0


def _create(options: Namespace) -> None:
    from dashboard.accounts.credentials import create_token
    from dashboard.accounts.validation import LONGEST_TOKEN_DAYS, check_token_name, limit_for
    from dashboard.audit.log import record_command

    name, role = options.name, options.role
    check_token_name(name)
    namespaces = limit_for(role, options.namespaces)
    try:
        end = None if options.expires is None else parse_expiry(options.expires, clock.now(), LONGEST_TOKEN_DAYS)
    except ValueError as error:
        raise CommandError(f"--expires: {error}") from error
    try:
        secret = create_token(name, role, namespaces, None if end is None else to_datetime(end))
    except IntegrityError as error:
        raise CommandError(f"a token named {name!r} exists: revoke it, or choose another name") from error
    record_command("tokens.create", name, role=role, namespaces=namespaces, expires_at=end and rfc3339(end))
    print(secret)


def _revoke(options: Namespace) -> None:
    from dashboard.accounts.models import Token
    from dashboard.accounts.validation import check_token_name
    from dashboard.audit.log import record_command

    check_token_name(options.name)
    if not Token.objects.filter(name=options.name).delete()[0]:
        raise CommandError(f"there is no token named {options.name!r}")
    record_command("tokens.delete", options.name)


def _list(_options: Namespace) -> None:
    from dashboard.accounts.models import Token

    rows = [("NAME", "ROLE", "CREATED", "EXPIRES", "NAMESPACES")]
    for token in Token.objects.order_by("name"):
        expires = utc_text(token.expires_at) + (" (expired)" if token.is_expired else "")
        rows.append((token.name, token.role, utc_text(token.created_at), expires, describe_limit(token)))
    print_lines(table(rows))
