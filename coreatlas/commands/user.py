import getpass
import sys
from argparse import ArgumentParser, Namespace

from django.core.exceptions import ValidationError

from coreatlas.namespaces import add_namespaces, describe_limit
from coreatlas.options import CommandError, add_data_dir
from coreatlas.output import print_lines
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
    limit = save.add_mutually_exclusive_group()
    add_namespaces(limit)
    limit.add_argument("--all-namespaces", action="store_true", help="lift a viewer's limit, which otherwise stays")
    remove = actions.add_parser("remove", help="remove a user, which signs them out")
    remove.add_argument("name")
    for action in (save, remove, actions.add_parser("list", help="list the users")):
        add_data_dir(action)


def run(options: Namespace) -> int:
    open_store(options.data_dir)
    try:
        {"set": _set, "remove": _remove, "list": _list}[options.action](options)
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    return 0


def _set(options: Namespace) -> None:
    from dashboard.accounts.models import User
    from dashboard.accounts.validation import check_user_name, people, set_access
    from dashboard.audit.log import record_command

    name, role = User.normalize_username(options.name), options.role
    check_user_name(name)
    user = people().filter(username=name).first() or User(username=name)
    action = "users.change" if user.pk else "users.create"
    # Resetting a password must not widen what a viewer sees.
    kept = user.namespaces if role == "viewer" and not options.all_namespaces else None
    set_access(user, role, options.namespaces or kept, read_password())
    user.is_active = True
    user.save()
    record_command(action, name, role=role, namespaces=user.namespaces, active=True, password=None)


def _remove(options: Namespace) -> None:
    from dashboard.accounts.models import User
    from dashboard.audit.log import record_command

    name = User.normalize_username(options.name)
    if not (name.isprintable() and User.objects.filter(username=name).delete()[0]):
        raise CommandError(f"there is no user named {name!r}")
    record_command("users.delete", name)


def _list(_options: Namespace) -> None:
    from dashboard.accounts.validation import people

    rows = [
        (user.username, user.role + " (inactive)" * (not user.is_active), describe_limit(user))
        for user in people().order_by("username")
    ]
    print_lines(table([("NAME", "ROLE", "NAMESPACES"), *rows]))


def read_password() -> str:
    if not sys.stdin.isatty():
        return decode_text(sys.stdin.buffer.read(1000)).rstrip("\r\n")
    try:
        password, again = getpass.getpass("Password: "), getpass.getpass("Again: ")
    except EOFError as error:
        raise CommandError("no password was given") from error
    if password != again:
        raise CommandError("the two passwords differ")
    return password
