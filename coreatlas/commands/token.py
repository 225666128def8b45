from argparse import ArgumentParser, Namespace

from django.db import IntegrityError

from coreatlas.options import CommandError, add_data_dir
from coreatlas.store import open_store
from cpumodel.drawing.terminal import table


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    create = actions.add_parser("create", help="print a new token; it is not shown again")
    create.add_argument("name")
    create.add_argument("--role", required=True, choices=("agent", "viewer", "operator", "admin"))
    revoke = actions.add_parser("revoke", help="end a token")
    revoke.add_argument("name")
    for action in (create, revoke, actions.add_parser("list", help="list the tokens, without their secrets")):
        add_data_dir(action)


def run(options: Namespace) -> int:
    if options.action != "list" and not (
        options.name.strip() and len(options.name) <= 100 and options.name.isprintable()
    ):
        raise CommandError("a token's name is 1 to 100 printable characters")
    open_store(options.data_dir)
    from dashboard.accounts.credentials import create_token
    from dashboard.accounts.models import Token

    if options.action == "create":
        try:
            print(create_token(options.name, options.role))
        except IntegrityError as error:
            raise CommandError(f"a token named {options.name!r} exists: revoke it, or choose another name") from error
    elif options.action == "revoke":
        if not Token.objects.filter(name=options.name).delete()[0]:
            raise CommandError(f"there is no token named {options.name!r}")
    else:
        rows = [(t.name, t.role, f"{t.created_at:%Y-%m-%dT%H:%M:%SZ}") for t in Token.objects.order_by("name")]
        print("\n".join(table([("NAME", "ROLE", "CREATED"), *rows])))
    return 0
