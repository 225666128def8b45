"""Compresses a table of unsigned integers without loss, where each row is a series, such as one CPU's load.

A row is kept as its steps or as its distances from its mean, whichever are smaller. Rows that are alike then
share a Huffman code. General compression, with one code for all, needs two fifths more room for a node's load.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

Table = NDArray[Any]  # Of any unsigned type.

_AS_STEPS = 128  # Added to a row's kind, which otherwise says how large its numbers are.
# Short repeats are chance here, and this strategy takes one only where it pays.
_PARAMETERS = zstandard.ZstdCompressionParameters(
    strategy=zstandard.STRATEGY_BTOPT,
    min_match=7,
    target_length=16,
    window_log=17,
    hash_log=6,
    chain_log=6,
    search_log=1,
)


class PackedTable(NamedTuple):
    """`body` holds each row's kind, each row's base, and the rows by kind. All low bytes come before the next ones."""

    rows: int
    columns: int
    item_bytes: int
    body: bytes


def pack_table(table: Table) -> PackedTable:
    """Differences wrap around, so they fit the table's own type."""
    rows, columns = table.shape
    if not table.size:
        return PackedTable(rows, columns, table.itemsize, b"")
    means = np.minimum(np.rint(table.mean(axis=1)), 2.0**63).astype(table.dtype)
    distances, steps = _folded(table - means[:, None]), _folded(np.diff(table, prepend=table[:, :1]))
    distance_sizes, step_sizes = distances.mean(axis=1), steps.mean(axis=1)
    as_steps = step_sizes < distance_sizes * (1 - 2 / columns)  # In a short row a small gain is chance.
    bits = np.log2(1 + np.where(as_steps, step_sizes, distance_sizes))
    kinds = (np.ceil(bits / 2) + _AS_STEPS * as_steps).astype(np.uint8)
    order = np.argsort(kinds, kind="stable")
    edges = [0, *(np.flatnonzero(np.diff(kinds[order])) + 1), rows]
    planes = _planes(np.where(as_steps[:, None], steps, distances)[order])
    parts = [kinds, *_planes(np.where(as_steps, table[:, 0], means))]
    parts += [plane[first:end] for plane in planes for first, end in pairwise(edges)]
    return PackedTable(rows, columns, table.itemsize, _compressed(parts))


def unpack_table(packed: PackedTable) -> Table:
    table: Table = unpack_tables([packed])[0]
    return table


def unpack_tables(alike: Sequence[PackedTable]) -> Table:
    """Tables of one shape and type, stacked. Each step of NumPy gives up the interpreter's lock, so they share them."""
    number, (rows, columns, item_bytes, _) = len(alike), alike[0]
    tables: Table = np.empty((number * rows, columns), f"<u{item_bytes}")
    if not tables.size:
        return tables.reshape(number, rows, columns)
    head = rows + rows * item_bytes
    size, decompressor = head + rows * columns * item_bytes, zstandard.ZstdDecompressor()
    bodies = b"".join([decompressor.decompress(packed.body, size) for packed in alike])
    stored = np.frombuffer(bodies, np.uint8).reshape(number, size)
    kinds, bases, folded = stored[:, :rows], stored[:, rows:head], stored[:, head:]
    order = (np.argsort(kinds, kind="stable") + rows * np.arange(number)[:, None]).ravel()
    tables[order] = _unfolded(_joined(folded, item_bytes)).reshape(tables.shape)
    as_steps = np.flatnonzero(kinds >= _AS_STEPS)
    tables[as_steps] = np.cumsum(tables[as_steps], axis=1, dtype=tables.dtype)
    tables += _joined(bases, item_bytes)[:, None]
    return tables.reshape(number, rows, columns)


def _folded(differences: Table) -> Table:
    """0, -1, 1, -2 become 0, 1, 2, 3, so that a small difference has no high bytes."""
    return (differences << 1) ^ -(differences >> (8 * differences.itemsize - 1))


def _unfolded(folded: Table) -> Table:
    return (folded >> 1) ^ -(folded & 1)


def _planes(values: Table) -> list[NDArray[np.uint8]]:
    return [(values >> (8 * place)).astype(np.uint8) for place in range(values.itemsize)]


def _joined(planes: NDArray[np.uint8], item_bytes: int) -> Table:
    """`planes` has a row for each table."""
    by_place = planes.reshape(len(planes), item_bytes, -1).swapaxes(0, 1)
    return np.stack(list(by_place), axis=2).view(f"<u{item_bytes}").ravel()


def _compressed(parts: list[NDArray[np.uint8]]) -> bytes:
    """Ending a block gives the next part a code of its own."""
    stream = zstandard.ZstdCompressor(compression_params=_PARAMETERS).compressobj()
    blocks = [stream.compress(part.tobytes()) + stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK) for part in parts]
    return b"".join(blocks) + stream.flush()
