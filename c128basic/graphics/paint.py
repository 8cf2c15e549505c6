"""PAINT's flood fill, in the ROM's order, which is what one sees and what RUN/STOP leaves."""

from collections.abc import Iterator
from functools import cache

from c128basic.errors import BasicError, Error
from c128basic.graphics.bitmap import HEIGHT, Bitmap
from c128basic.graphics.geometry import Point

_WALL, _OPEN = 0, 1
_STACK_ENTRY_BYTES = 4


def flood(bitmap: Bitmap, start: Point, walls: frozenset[int], room: int) -> Iterator[list[Point]]:
    """The vertical runs to fill, up to pixels of the sources in `walls`.

    The places still to visit must fit in `room` bytes.
    """
    width, depth = bitmap.width, bitmap.depth

    @cache
    def column(x: int) -> bytearray:
        if not 0 <= x < width:
            return bytearray(HEIGHT)
        byte, bit = divmod(x * depth, 8)
        return bitmap.byte_column(byte).translate(_open_pixels(bit, depth, walls))

    x, y = start
    stack = [start] if 0 <= y < HEIGHT and column(x)[y] else []
    while stack:
        x, y = stack.pop()
        pixels = column(x)
        top = pixels.rfind(_WALL, 0, y) + 1
        end = _next_wall(pixels, y + 1)
        pixels[top:end] = bytes(end - top)
        seen = [(y, x) for x in (x - 1, x + 1) for y in _stretches(column(x), top, end)]
        for below, beside in sorted(seen):
            if (len(stack) + 1) * _STACK_ENTRY_BYTES > room:
                yield [(x, y) for y in range(top, below + 1)]
                raise BasicError(Error.OUT_OF_MEMORY)
            stack.append((beside, below))
        yield [(x, y) for y in range(top, end)]


@cache
def _open_pixels(bit: int, depth: int, walls: frozenset[int]) -> bytes:
    """For each byte, whether its pixel at this bit may be painted."""
    return bytes(byte >> 8 - depth - bit & (1 << depth) - 1 not in walls for byte in range(256))


def _next_wall(pixels: bytearray, y: int) -> int:
    wall = pixels.find(_WALL, y)
    return HEIGHT if wall < 0 else wall


def _stretches(pixels: bytearray, y: int, end: int) -> Iterator[int]:
    """The top of each open stretch between two rows."""
    while (y := pixels.find(_OPEN, y, end)) >= 0:
        yield y
        y = _next_wall(pixels, y)
