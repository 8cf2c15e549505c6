"""Rectangles of the bitmap as strings: rows of bytes, then width and height less one."""

import struct
from collections.abc import Iterator
from itertools import cycle

from c128basic.errors import BasicError, Error
from c128basic.graphics.bitmap import Bitmap
from c128basic.graphics.geometry import Point, signed

COPY, INVERT, OR, AND, XOR = range(5)

_SIZE = struct.Struct("<HH")
_MOST_BYTES = 252


def with_size(rows: bytes, width: int, height: int) -> bytes:
    """`width` counts bits."""
    return rows + _SIZE.pack(width & 0xFFFF, height)


def capture(bitmap: Bitmap, one: Point, other: Point) -> bytes:
    """SSHAPE. The last byte of a row is filled up with the pixels that follow."""
    left, top = (signed(min(a & 0xFFFF, b & 0xFFFF)) for a, b in zip(one, other, strict=True))
    width, height = (abs(signed(a - b)) for a, b in zip(one, other, strict=True))
    depth = bitmap.depth
    to_a_byte = 8 // depth
    right = left + (width // to_a_byte + 1) * to_a_byte
    rows = bytearray()
    for y in range(top, top + height + 1):
        for start in range(left, right, to_a_byte):
            bitmap.cursor = start + to_a_byte, y
            if len(rows) == _MOST_BYTES:
                raise BasicError(Error.STRING_TOO_LONG)
            byte = 0
            for x in range(start, start + to_a_byte):
                byte = byte << depth | bitmap.source_at(signed(x), signed(y))
            rows.append(byte)
    # The ROM lets one byte too many through, and the length then wraps round to nothing.
    return with_size(bytes(rows), width * depth, height) if len(rows) < _MOST_BYTES else b""


def place(bitmap: Bitmap, shape: bytes, corner: Point, mode: int) -> Iterator[int]:
    """GSHAPE, a byte at a time. It yields how many pixels each had."""
    if len(shape) <= _SIZE.size:
        return
    width, height = _SIZE.unpack(shape[-_SIZE.size :])
    depth = bitmap.depth
    highest = (1 << depth) - 1
    pens = [bitmap.pen(source) for source in range(highest + 1)]
    data = cycle(shape.ljust(256, b"\0"))  # the size may claim more than the string holds
    left, top = corner
    right = left + width // depth + 1
    for y in range(top, top + height + 1):
        for start in range(left, right, 8 // depth):
            byte = next(data)
            columns = range(start, min(start + 8 // depth, right))
            for x in columns:
                byte <<= depth
                new = byte >> 8 & highest
                old = bitmap.source_at(signed(x), signed(y)) if mode >= OR else 0
                pens[(new, new ^ highest, new | old, new & old, new ^ old)[mode]].plot([(x, y)])
            yield len(columns)
        bitmap.cursor = left, y + 1
