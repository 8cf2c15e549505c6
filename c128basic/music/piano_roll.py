"""Notes as a picture: time runs to the right, pitch upwards, and each voice has a colour.

A long piece is set in several rows, like staves on a page.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from c128basic.chips.font import load_font
from c128basic.listing.petscii import to_screen_code
from c128basic.music.score import Note

Colour = tuple[int, int, int]

# Orange, sky blue and green of the Okabe-Ito palette, which colour-blind readers can tell apart.
VOICE_COLOURS: dict[int, Colour] = {1: (230, 159, 0), 2: (86, 180, 233), 3: (0, 158, 115)}
_PAGE, _WHITE_LANE, _BLACK_LANE = (18, 18, 24), (38, 38, 48), (29, 29, 37)
_GRID, _TEXT, _IVORY = (66, 66, 80), (190, 190, 200), (225, 225, 220)

_BLACK_KEYS = (1, 3, 6, 8, 10)
_LANE = 6  # pixels to a semitone
_KEYS_LEFT, _ROLL_LEFT, _ROLL_WIDTH, _MARGIN = 36, 60, 1200, 20
_LEGEND_HEIGHT, _AXIS_HEIGHT = 32, 32
_SECONDS_IN_A_ROW, _MOST_ROWS = 30, 12
_GRID_SECONDS = (0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300)
_MOST_GRID_LINES = 16


def piano_roll(notes: Sequence[Note]) -> NDArray[np.uint8]:
    """An RGB picture of shape (height, width, 3)."""
    roll = _Roll(notes)
    for place, voice in enumerate(sorted({note.voice for note in notes})):
        left = _ROLL_LEFT + 112 * place
        roll.pixels[12:20, left : left + 24] = VOICE_COLOURS[voice]
        roll.write(f"VOICE {voice}", left + 32, 12)
    for row in range(roll.rows):
        roll.draw_row(row)
    for note in sorted(notes, key=lambda note: note.start - note.end):  # short ones on top
        roll.draw_note(note)
    return roll.pixels


class _Roll:
    def __init__(self, notes: Sequence[Note]) -> None:
        pitches = [note.pitch for note in notes] or [60]
        self._lowest, self._highest = min(pitches) // 12 * 12 - 1, max(pitches) + 2
        self._highest = max(self._highest, self._lowest + 14)
        seconds = max([1.0, *(note.end for note in notes)])
        self.rows = min(_MOST_ROWS, math.ceil(seconds / _SECONDS_IN_A_ROW))
        least = seconds / self.rows / _MOST_GRID_LINES
        self._grid = next((size for size in _GRID_SECONDS if size >= least), math.ceil(least))
        self._grid_lines = math.ceil(seconds / self.rows / self._grid)
        self._scale = _ROLL_WIDTH / (self._grid_lines * self._grid)  # pixels to a second
        self.rows = math.ceil(round(seconds * self._scale) / _ROLL_WIDTH)
        self._row_height = (self._highest - self._lowest + 1) * _LANE + _AXIS_HEIGHT
        height = _LEGEND_HEIGHT + self.rows * self._row_height
        self.pixels = np.full((height, _ROLL_LEFT + _ROLL_WIDTH + _MARGIN, 3), _PAGE, np.uint8)
        self._glyphs = np.unpackbits(np.frombuffer(load_font(), np.uint8)).reshape(-1, 8, 8)

    def write(self, text: str, left: int, top: int) -> None:
        ink = np.hstack([self._glyphs[to_screen_code(code)] for code in text.encode()])
        self.pixels[top : top + 8, left : left + ink.shape[1]][ink == 1] = _TEXT

    def draw_row(self, row: int) -> None:
        for pitch in range(self._lowest, self._highest + 1):
            top = self._top(row, pitch)
            lane = self.pixels[top : top + _LANE, : _ROLL_LEFT + _ROLL_WIDTH]
            lane[:, _KEYS_LEFT : _ROLL_LEFT - 2] = _IVORY
            lane[:, _ROLL_LEFT:] = _WHITE_LANE
            if pitch % 12 in _BLACK_KEYS:
                lane[:, _KEYS_LEFT : _KEYS_LEFT + 14] = _PAGE
                lane[:, _ROLL_LEFT:] = _BLACK_LANE
            elif pitch % 12 == 0:
                lane[-1, _KEYS_LEFT:] = _GRID
                if pitch >= 12:
                    self.write(f"O{pitch // 12 - 1}C", _KEYS_LEFT - 28, top - 1)
        top, bottom = self._top(row, self._highest), self._top(row, self._lowest) + _LANE
        for line in range(self._grid_lines):
            left = _ROLL_LEFT + round(line * self._grid * self._scale)
            self.pixels[top : bottom + 4, left] = _GRID
            minutes, seconds = divmod((row * self._grid_lines + line) * self._grid, 60)
            label = f"{minutes:.0f}:{seconds:{'05.2f' if self._grid < 1 else '02.0f'}}"
            self.write(label, left - 4 * len(label), bottom + 7)

    def draw_note(self, note: Note) -> None:
        """A pixel is left out at the end, so that a repeated note shows as two."""
        start = min(round(note.start * self._scale), self.rows * _ROLL_WIDTH - 1)
        end = max(start + 1, round(note.end * self._scale) - 1)
        for row in range(start // _ROLL_WIDTH, min(self.rows, (end - 1) // _ROLL_WIDTH + 1)):
            top, origin = self._top(row, note.pitch), row * _ROLL_WIDTH
            lane = self.pixels[top : top + _LANE - 1, _ROLL_LEFT : _ROLL_LEFT + _ROLL_WIDTH]
            lane[:, max(0, start - origin) : end - origin] = VOICE_COLOURS[note.voice]

    def _top(self, row: int, pitch: int) -> int:
        return _LEGEND_HEIGHT + row * self._row_height + (self._highest - pitch) * _LANE
