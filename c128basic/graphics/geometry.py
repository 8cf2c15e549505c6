"""Which pixels make a line, a box or a circle, in the ROM's own 16-bit arithmetic."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

Point = tuple[int, int]

# Sines are fractions of 65536, known every ten degrees and interpolated between.
_SINE_AT_TEN = (0, 11377, 22413, 32768, 42127, 50201, 56754, 61584, 64540, 65535)
_SINE_STEP = (1138, 1104, 1035, 936, 808, 656, 483, 296, 99, 0)
_COUNTS_AS_ONE = 0xFF00
_NEGATIVE_ANGLES = 0x8100  # the ROM's reduction by 90 gives up on these, and keeps the low byte


def signed(value: int) -> int:
    return (value + 0x8000 & 0xFFFF) - 0x8000


def fraction(value: int, factor: int) -> int:
    """`value` times `factor` / 65536, rounded."""
    product = abs(value) * factor + 0x8000 >> 16
    return -product if value < 0 else product


class Direction(NamedTuple):
    """An angle, clockwise from straight up. `sine` and `cosine` have no sign."""

    quadrant: int
    sine: int
    cosine: int

    def sin(self, length: int) -> int:
        part = length if self.sine >= _COUNTS_AS_ONE else fraction(length, self.sine)
        return -part if self.quadrant > 1 else part

    def cos(self, length: int) -> int:
        part = length if self.cosine >= _COUNTS_AS_ONE else fraction(length, self.cosine)
        return -part if 0 < self.quadrant < 3 else part


@lru_cache(maxsize=1024)
def direction(degrees: int) -> Direction:
    """`degrees` is unsigned, so -90 arrives as 65446 and acts as 166."""
    quadrant, rest = divmod(degrees & 0xFF if degrees >= _NEGATIVE_ANGLES else degrees, 90)
    sine, cosine = (_SINE_AT_TEN[d // 10] + d % 10 * _SINE_STEP[d // 10] for d in (rest, 90 - rest))
    return Direction(quadrant & 3, *((cosine, sine) if quadrant & 1 else (sine, cosine)))


def line(start: Point, end: Point) -> list[Point]:
    """Bresenham's line, with both ends. Drawn backwards it may take other pixels."""
    x, y = start
    across, down = signed(end[0] - x), signed(end[1] - y)
    step_x, step_y = (across > 0) - (across < 0), (down > 0) - (down < 0)
    major, minor, major_x, major_y = abs(across), abs(down), step_x, 0
    if minor > major:
        major, minor, major_x, major_y = minor, major, 0, step_y
    points = [start]
    error = 2 * minor - major
    for _ in range(major):
        if error & 0x8000:  # negative, as a 16-bit number
            x += major_x
            y += major_y
            error += 2 * minor
        else:
            x += step_x
            y += step_y
            error += 2 * (minor - major)
        points.append((x, y))
    return points


def box_outline(one: Point, other: Point, angle: Direction) -> list[tuple[Point, Point]]:
    """The ends of the four sides of a box that is turned about its centre."""
    width, height = _box_size(one, other)
    a, b, c, d = angle.cos(width), angle.sin(height), angle.sin(width), angle.cos(height)
    corners = [
        (signed(one[0] + other[0] + u) + 1 >> 1, signed(one[1] + other[1] + v) + 1 >> 1)
        for u, v in ((b - a, -c - d), (-a - b, d - c), (a - b, c + d), (a + b, c - d))
    ]
    first = angle.quadrant
    return [(corners[side % 4], corners[(side + 1) % 4]) for side in range(first, first + 4)]


def box_filling(one: Point, other: Point, angle: Direction) -> Iterator[tuple[Point, Point]]:
    """The outline's first side, slid across the box. Drawn double width, it leaves no holes."""
    (x1, y1), (x2, y2) = box_outline(one, other, angle)[0]
    odd = angle.quadrant & 1
    step_x, step_y = (angle.sine, angle.cosine) if odd else (angle.cosine, angle.sine)
    previous = None
    for count in range((_box_size(one, other)[odd] & 0xFFFF) + 1):
        right, down = offset = count * step_x >> 16, count * step_y >> 16
        if offset != previous:
            yield (signed(x1 + right), signed(y1 + down)), (signed(x2 + right), signed(y2 + down))
        previous = offset


def _box_size(one: Point, other: Point) -> Point:
    return signed(abs(signed(one[0] - other[0]))), signed(abs(signed(one[1] - other[1])))


class Ellipse:
    def __init__(self, centre: Point, radii: Point, rotation: Direction) -> None:
        self._centre = centre
        across, down = radii
        self._parts = (
            rotation.cos(across),
            rotation.sin(down),
            rotation.sin(across),
            rotation.cos(down),
        )

    def point(self, degrees: int) -> Point:
        angle = direction(degrees)
        x, y = self._centre
        a, b, c, d = self._parts
        return signed(x + angle.sin(a) + angle.cos(b)), signed(y + angle.sin(c) - angle.cos(d))

    def arc(self, start: int, end: int, step: int) -> Iterator[Point]:
        """The corners after the first. Like the ROM's, it is endless if it steps over 65535."""
        if start >= end:
            end = end + 360 & 0xFFFF
        while (start := start + step & 0xFFFF) < end:
            yield self.point(start)
        yield self.point(end)
