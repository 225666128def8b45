"""What was typed, and how well a name matches it."""

import re
from collections.abc import Sequence
from typing import Literal, get_args

Match = Literal["exact", "start", "part"]
MATCHES: tuple[Match, ...] = get_args(Match)
MAX_WORDS = 8

_SEPARATORS = re.compile(r"""[\s"'`\u2018-\u201d,;:()\[\]<>]+""")
_KUBECTL_KIND = re.compile(r"^(?:pods?|nodes?|namespaces?)/(?=[^/]+$)")


def parse_words(text: str) -> list[str]:
    """A name may come as a message has it: quoted, after kubectl's `pod/`, or with its container's at the end."""
    words = (_KUBECTL_KIND.sub("", word.rstrip(".")) for word in _SEPARATORS.split(text.lower()))
    return list(dict.fromkeys("/".join(word.split("/")[:2]) for word in words if word))


def match_of(name: str, words: Sequence[str]) -> Match:
    """For a name that has the words. A pod's is `namespace/name`, and only a word with a slash is held against both."""
    pairs = [(word, name.lower() if "/" in word else name.lower().rpartition("/")[2]) for word in words]
    if any(word == text for word, text in pairs):
        return "exact"
    return "start" if any(text.startswith(word) for word, text in pairs) else "part"


def rank(match: Match) -> int:
    return MATCHES.index(match)
