"""Changes that keep an input well-formed, so that it gets past the decoder. libFuzzer supplies the other kind."""

import copy
import json
import re

NUMBERS = [0, 1, -1, 2, 3, 15, 16, 64, 255, 8191, 8192, 10**6, 2**31, 2**53, 2**63 - 1, 2**63, 2**64 - 1]
WORDS = [
    *("", " ", "-", ",", "/", "..", "0", "0-8191", "0-15", "1,9", "7-3", "8191", "0-9:2/4", "ffffffff,ffffffff"),
    *("nan", "inf", "1e999", "1e-999", "0.5", "100m", "9" * 30, "9" * 5000, "x" * 5000, "true", "null", "[]", "{}"),
    *("\0", "\n", "\u00b2", "\u0663", "\ud800", "\udcff", "\U0001f600", "\x1b[2J", "<&>", "a/b/c"),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
]
_OTHERS = [None, True, False, [], {}, [None], [[]], {"": None}, 0.5, -0.0, 1e308, float("nan"), float("inf")]
_WORD = re.compile(rb"[0-9]+|[\w.-]+")


def mutated_value(value, rng):
    """A copy with one part removed, repeated, or replaced: most often by another of its own type."""
    holder = [copy.deepcopy(value)]
    places = list(_places(holder))
    parent, key = rng.choice(places)
    old, roll = parent[key], rng.random()
    if roll < 0.01 and isinstance(old, str):
        parent[key] = stretched(old.encode(errors="replace"), rng)[: rng.choice((4096, 60_000))].decode(
            errors="replace"
        )
    elif roll < 0.15 and parent is not holder:
        del parent[key]
    elif roll < 0.22 and isinstance(parent, list):
        parent.append(copy.deepcopy(old))
    elif roll < 0.28 and isinstance(parent, dict):
        parent[rng.choice(WORDS)] = parent.pop(key)
    elif roll < 0.40:
        parent[key] = copy.deepcopy(rng.choice([*_OTHERS, rng.choice(NUMBERS), rng.choice(WORDS)]))
    elif roll < 0.65 or not isinstance(old, str | int):
        alike = [other[place] for other, place in places if type(other[place]) is type(old)]
        parent[key] = type(old)() if rng.random() < 0.3 else copy.deepcopy(rng.choice(alike))
    elif isinstance(old, int):
        parent[key] = not old if isinstance(old, bool) else rng.choice(NUMBERS)
    elif roll < 0.8:
        parent[key] = mutated_text(old.encode(errors="replace"), rng).decode(errors="replace")
    else:
        parent[key] = rng.choice(WORDS)
    return holder[0]


def mutated_text(data, rng):
    """JSON stays JSON. In other text, a line goes or comes twice, or a word is replaced."""
    if data.startswith((b"{", b"[")):
        try:
            return json.dumps(mutated_value(json.loads(data), rng)).encode()
        except (ValueError, RecursionError):
            pass
    if rng.random() < 0.05:
        return stretched(data, rng)
    words, lines = list(_WORD.finditer(data)), data.splitlines(keepends=True)
    if len(lines) > 1 and rng.random() < 0.2:
        place = rng.randrange(len(lines))
        lines[place] *= rng.choice((0, 2))
        return b"".join(lines)
    start, end = rng.choice(words).span() if words and rng.random() < 0.9 else (0, len(data))
    return data[:start] + str(rng.choice([*WORDS, *NUMBERS])).encode(errors="surrogatepass") + data[end:]


def stretched(data, rng):
    """A short part of the input thousands of times, which shows work that grows faster than the input."""
    start = rng.randrange(len(data) + 1)
    part = data[start : start + rng.choice((1, 1, 2, 3, 5, 12))]
    return data[:start] + part * (60_000 // max(1, len(part))) + data[start:]


def _places(parent):
    for key, value in enumerate(parent) if isinstance(parent, list) else parent.items():
        yield parent, key
        if isinstance(value, list | dict):
            yield from _places(value)
