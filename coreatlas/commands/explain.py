from argparse import ArgumentParser, Namespace

from coreatlas.options import CommandError
from coreatlas.output import print_text
from cpumodel.rules import CODES
from cpumodel.text import excerpt
from dashboard.web.manual import finding_page


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("code", metavar="CODE", help="a finding's code, such as cpuset-drift")


def run(options: Namespace) -> int:
    page = finding_page(options.code)
    if page is None:
        raise CommandError(f"{excerpt(options.code)} is not one of the codes {', '.join(sorted(CODES))}")
    print_text(page)
    return 0
