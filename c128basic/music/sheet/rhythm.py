"""Rounds a voice's times to places that can be printed.

Each bar is divided into cells, which are plain or hold one triplet. The division is the one that
moves the notes least for the fewest small values, so a triplet always fills its bracket.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

UNITS = 48  # in a beat; all places are in these
FINEST = 3  # a sixty-fourth note

# A cell's length, its parts, and how many units of error it must save to be worth reading.
_KINDS = (
    (12, 1, 0), (6, 1, 3), (3, 1, 3),
    (48, 3, 3.5), (96, 3, 6), (192, 3, 7), (24, 3, 7), (48, 6, 11), (12, 3, 12),
)  # fmt: skip
_EXACT_UNITS = 0.15
_WRITTEN_SHARE = 0.9  # of a voice's onsets are exact, if it was written and not played by hand
_MOVED_COST, _LOST_COST = 40, 40  # for a written place, and for a note that meets the next


class Cell(NamedTuple):
    start: int
    end: int
    step: int  # between its places

    @property
    def is_triplet(self) -> bool:
        return self.step % FINEST != 0

    def nearest(self, place: float) -> int:
        return self.start + round((place - self.start) / self.step) * self.step


def is_exact(place: float) -> bool:
    """Whether a sixty-fourth note or a triplet of thirty-seconds can start there."""
    return any(abs(math.remainder(place, step)) < _EXACT_UNITS for step in (FINEST, 4))


class Rhythm:
    def __init__(
        self, onsets: Sequence[float], ends: Sequence[float], lines: Sequence[int]
    ) -> None:
        """`lines` are the bar lines, from 0 to beyond the last end."""
        self._onsets = onsets
        is_written = sum(map(is_exact, onsets)) >= _WRITTEN_SHARE * len(onsets)
        self._written = sorted(filter(is_exact, {*onsets, *ends})) if is_written else []
        # An upbeat is the end of a bar, so its beats are counted back from the bar line.
        self.cells = self._divided(0, lines[1], origin=lines[1])
        for start, end in pairwise(lines[1:]):
            self.cells += self._divided(start, end, origin=start)

    def cell(self, place: float) -> Cell:
        return self.cells[bisect_right(self.cells, place, lo=1, key=lambda cell: cell.start) - 1]

    def nearest(self, place: float) -> int:
        return self.cell(place).nearest(place)

    def _divided(self, start: int, end: int, origin: int) -> list[Cell]:
        whole = Cell(start, end, math.gcd(end - start, UNITS // 4))
        if not self._harm(whole):
            return [whole]
        best: dict[int, tuple[float, list[Cell]]] = {start: (0, [])}
        for place in range(start, end, FINEST):
            cost, cells = best[place]
            for length, parts, price in _KINDS:
                if place + length <= end and (place - origin) % min(length, UNITS // 2) == 0:
                    cell = Cell(place, place + length, length // parts)
                    least, _ = best.get(cell.end, (math.inf, []))
                    if cost + price < least and (total := cost + price + self._harm(cell)) < least:
                        best[cell.end] = (total, [*cells, cell])
        return best[end][1]

    def _harm(self, cell: Cell) -> float:
        harm = 0.0
        for at in _within(self._onsets, cell):
            place = cell.nearest(self._onsets[at])
            harm += abs(place - self._onsets[at])
            for after in self._onsets[at + 1 : at + 2]:
                harm += _LOST_COST * (cell.nearest(after) == place)
        for at in _within(self._written, cell):
            harm += _MOVED_COST * (cell.nearest(self._written[at]) != round(self._written[at]))
        return harm


def _within(places: Sequence[float], cell: Cell) -> range:
    return range(bisect_left(places, cell.start), bisect_left(places, cell.end))
