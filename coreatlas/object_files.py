"""Reads the files of `--objects`, and others that hold Kubernetes objects."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any

from coreatlas.inputs import open_input
from coreatlas.options import CommandError
from cpumodel.object_files import ObjectSet, label_of, raw_objects
from cpumodel.objects import KINDS
from cpumodel.structured import decode_text, parse_documents
from cpumodel.text import excerpt, printable

MAX_FILE_BYTES = 256 * 2**20
_READ_KINDS = {f"{kind.name}{suffix}" for kind in KINDS for suffix in ("", "List")}
_MAX_EXPANDED_VALUES = 20_000_000


def add_objects(parser: ArgumentParser) -> None:
    help_text = "what `kubectl get -o json` or `-o yaml` prints, or - for standard input; repeatable"
    parser.add_argument("--objects", action="append", default=[], metavar="FILE", help=help_text)


def read_documents(file: str) -> list[Any]:
    try:
        with open_input(file) as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
        documents = parse_documents(decode_text(data), _MAX_EXPANDED_VALUES)
    except OSError as error:
        raise CommandError(f"cannot read {file}: {error.strerror}") from error
    except ValueError as error:
        raise CommandError(f"cannot read {file}: {error}") from error
    if not any(isinstance(document, dict | list) for document in documents):
        raise CommandError(f"cannot read {file}: it holds no Kubernetes object")
    return documents


def _is_mere_spec(kind: str, raw: Any) -> bool:
    """A pod that waits for the scheduler has no node either, but it has a status."""
    spec = raw.get("spec") if kind == "Pod" and isinstance(raw, dict) and not raw.get("status") else None
    return isinstance(spec, dict) and not spec.get("nodeName")


def read_objects(files: Sequence[str]) -> ObjectSet:
    """A malformed object is named on standard error, and skipped."""
    objects = ObjectSet()
    for file in files:
        documents = read_documents(file)
        objects.add(documents, origin=file)
        if (kinds := {kind for kind, _ in raw_objects(documents)} - {""}) and not kinds & _READ_KINDS:
            print(f"coreatlas: {file} holds no kind that is read, only {excerpt(min(kinds))}", file=sys.stderr)
        if specs := [label_of(kind, raw) for kind, raw in raw_objects(documents) if _is_mere_spec(kind, raw)]:
            problem = printable(f"{file}: {specs[0]} has no spec.nodeName, and counts for no node")
            print(f"coreatlas: {problem}", file=sys.stderr)
    for problem in objects.skipped:
        print(f"coreatlas: skipped {problem}", file=sys.stderr)
    return objects
