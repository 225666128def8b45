"""JSON and YAML as people save them, read as plain data."""

import codecs
import json
import re
from typing import Any

import yaml

_TOO_DEEP = "it is nested too deeply"
_DEEP_NESTING = re.compile(r"(?:[\[{]\s{0,8}){100}")


def decode_text(data: bytes) -> str:
    """UTF-8 with or without a byte-order mark, or the UTF-16 that PowerShell writes."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    # A comment in a legacy encoding is no reason to refuse a file.
    return data.decode("utf-8-sig", "replace")


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON (line {error.lineno}, column {error.colno}: {error.msg})") from error
    except RecursionError as error:
        raise ValueError(_TOO_DEEP) from error


def parse_documents(text: str) -> list[Any]:
    """The non-empty documents of a JSON or YAML text. YAML scalars stay strings, so `010` or `1-3` keep their form."""
    try:
        return [parse_json(text)]
    except ValueError:
        pass
    if _DEEP_NESTING.search(text):  # The YAML scanner would take seconds to find that out.
        raise ValueError(_TOO_DEEP)
    try:
        # The base loader constructs no objects, and the Python one cannot overflow the C stack.
        return [document for document in yaml.load_all(text, yaml.BaseLoader) if document]
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise ValueError(f"it is not valid YAML or JSON ({line}{error.problem})") from error
    except yaml.YAMLError as error:
        raise ValueError("it is not text") from error
    except RecursionError as error:
        raise ValueError(_TOO_DEEP) from error
