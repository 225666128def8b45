import getpass
import sys
from argparse import ArgumentParser, Namespace

from django.core.exceptions import ValidationError

from coreatlas.options import CommandError, add_data_dir
from coreatlas.store import open_store
from cpumodel.drawing.terminal import table
from cpumodel.structured import decode_text


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    save = actions.add_parser(
        "set", help="add or change a user; the password is asked for, or read from standard input"
    )
    save.add_argument("name")
    save.add_argument("--role", required=True, choices=("viewer", "operator", "admin"))
    remove = actions.add_parser("remove", help="remove a user, which signs them out")
    remove.add_argument("name")
    for action in (save, remove, actions.add_parser("list", help="list the users")):
        add_data_dir(action)


def run(options: Namespace) -> int:
    open_store(options.data_dir)
    from django.contrib.auth.password_validation import validate_password

    from dashboard.accounts.credentials import LINK_USER
    from dashboard.accounts.models import User

    people = User.objects.exclude(username=LINK_USER)
    if options.action == "list":
        print("\n".join(table([("NAME", "ROLE"), *((u.username, u.role) for u in people.order_by("username"))])))
        return 0
    if not options.name.isprintable() or options.name == LINK_USER:
        raise CommandError(f"{options.name!r} cannot be a user's name")
    user = people.filter(username=options.name).first()
    if options.action == "remove":
        if user is None:
            raise CommandError(f"there is no user named {options.name!r}")
        user.delete()
        return 0
    user = user or User(username=options.name)
    password = _read_password()
    user.granted_role, user.is_superuser = options.role, False
    user.set_password(password)
    try:
        validate_password(password, user)
        user.full_clean()
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    user.save()
    return 0


def _read_password() -> str:
    if not sys.stdin.isatty():
        return decode_text(sys.stdin.buffer.read(1000)).rstrip("\r\n")
    password = getpass.getpass("Password: ")
    if password != getpass.getpass("Again: "):
        raise CommandError("the two passwords differ")
    return password
