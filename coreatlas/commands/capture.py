import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from coreatlas.options import CommandError
from coreatlas.roots import add_root, open_root
from nodeagent.capture import record_node


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.tar.gz", help="the archive to write")
    add_root(parser)


def run(options: Namespace) -> int:
    root, observed_at = open_root(options.root)
    recording = record_node(root)
    # An existing file is replaced only by a whole archive. A device or a pipe is written as it is.
    is_special = os.path.exists(options.file) and not os.path.isfile(options.file)
    target = os.path.realpath(options.file)  # A link stays one: /dev/stdout leads to a file when it is redirected.
    draft = options.file if is_special else f"{target}.{os.getpid()}.part"
    try:
        with open(draft, "wb") as file:
            recording.save(file, int(observed_at.timestamp()))
        if not is_special:
            os.replace(draft, target)
    except OSError as error:
        raise CommandError(f"cannot write {options.file}: {error.strerror}") from error
    finally:
        if not is_special:
            with suppress(OSError):
                os.remove(draft)
    print(
        f"Saved {len(recording.files)} files in {options.file}. They name this node, its pods and their processes.",
        file=sys.stderr,
    )
    return 0
