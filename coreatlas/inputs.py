"""Opens a file that was named on the command line."""

import io
import sys


def open_input(name: str) -> io.BufferedReader:
    """`-` is standard input, which stays open afterwards."""
    return open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-")
