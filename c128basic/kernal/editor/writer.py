"""Printing: PETSCII becomes screen codes, or is obeyed."""

from c128basic.chips.locations import (
    AUTO_INSERT,
    COLOUR,
    COLUMN,
    INSERTS,
    PREVIOUS_CODE,
    QUOTE,
    READING,
    REVERSE,
    RIGHT,
    ROW,
    THIS_CODE,
)
from c128basic.clock import Clock
from c128basic.kernal.editor.controls import Controls
from c128basic.kernal.editor.cursor import Cursor
from c128basic.kernal.editor.lines import Lines
from c128basic.kernal.editor.window import Window
from c128basic.listing.codes import (
    COLOUR_CODES,
    CURSOR_RIGHT,
    DELETE,
    ESCAPE,
    INSERT,
    RETURN,
    SHIFTED_RETURN,
)
from c128basic.listing.petscii import QUOTE as QUOTE_MARK

# For bytes.translate, by blocks of 32 codes. A control code's entry is the symbol that stands
# for it in quotes; 255 is another code for pi.
_SCREEN_CODES = (
    b"".join(bytes(range(start, start + 32)) for start in (128, 32, 0, 64, 192, 96, 64, 96))[:-1]
    + b"\x5e"
)
_REVERSED_CODES = bytes(code | 0x80 for code in _SCREEN_CODES)
_IS_CONTROL = (b"\1" * 32 + b"\0" * 96) * 2


class Writer:
    def __init__(
        self,
        clock: Clock,
        ram: bytearray,
        window: Window,
        lines: Lines,
        controls: Controls,
        cursor: Cursor,
    ) -> None:
        self._clock = clock
        self._ram = ram
        self._window = window
        self._lines = lines
        self._controls = controls
        self._cursor = cursor

    def write(self, data: bytes) -> None:
        """The same as `write_code` for each byte, but plain text goes in runs."""
        if not data:
            return
        controls = data.translate(_IS_CONTROL) + b"\1"
        start = 0
        while start < len(data):
            end = controls.index(1, start)
            if data[start] == CURSOR_RIGHT:
                count = self._skip_run(data[start:])
            else:
                count = self._write_run(data[start:end]) if end - start > 1 else 0
            if count:
                start += count
            else:
                self.write_code(data[start])
                start += 1
        self._ram[READING] = 0
        self._cursor.follow()

    def write_code(self, code: int) -> None:
        ram, costs = self._ram, self._window.cells.costs
        ram[THIS_CODE] = code
        if code in (RETURN, SHIFTED_RETURN):
            self._clock.spend(costs.control)
            self._lines.new_line()
            self._controls.end_modes()
        elif ram[PREVIOUS_CODE] == ESCAPE:
            self._clock.spend(costs.escape)
            self._controls.escape(code)
        elif not _IS_CONTROL[code]:
            ram[QUOTE] ^= code == QUOTE_MARK
            self._put((_REVERSED_CODES if ram[REVERSE] else _SCREEN_CODES)[code])
        elif self._is_deferred(code):
            if code < 0x80:
                ram[THIS_CODE] = 0  # a deferred HOME is not the first of two
            self._put(_SCREEN_CODES[code])
        else:
            self._clock.spend(costs.colour if code in COLOUR_CODES else costs.control)
            if action := self._controls.codes.get(code):
                action()
        ram[PREVIOUS_CODE] = ram[THIS_CODE]
        if ram[INSERTS]:
            ram[QUOTE] >>= 1

    def _is_deferred(self, code: int) -> bool:
        """Whether a control code is shown as a symbol, to act when the line is run."""
        quoting, inserting = self._ram[QUOTE], self._ram[INSERTS]
        return bool(code != ESCAPE and (quoting and code != DELETE or inserting and code != INSERT))

    def _put(self, screen_code: int) -> None:
        ram, window = self._ram, self._window
        self._clock.spend(window.cells.costs.character)
        if ram[INSERTS]:
            ram[INSERTS] -= 1
        if ram[AUTO_INSERT] & 0x80:
            self._lines.insert()
            ram[INSERTS] = 0
        window.put(screen_code, ram[COLOUR])
        window.advance()

    def _write_run(self, text: bytes) -> int:
        """Write what fits before the right margin as one slice, and return how much that was.

        A full row takes 4 microseconds this way, and 300 a character at a time.
        """
        ram, window = self._ram, self._window
        cells, column = window.cells, ram[COLUMN]
        text = text[: max(ram[RIGHT] - column, 0)]
        cell = ram[ROW] * cells.width + column
        if (
            not text
            or ram[INSERTS]
            or ram[AUTO_INSERT]
            or ram[PREVIOUS_CODE] == ESCAPE
            or cell != window.cursor_cell()
            or cell + len(text) > cells.size
        ):
            return 0
        codes = text.translate(_REVERSED_CODES if ram[REVERSE] else _SCREEN_CODES)
        cells.paint(cell, codes, ram[COLOUR])
        ram[COLUMN] = column + len(text)
        ram[QUOTE] ^= text.count(QUOTE_MARK) & 1
        ram[THIS_CODE] = ram[PREVIOUS_CODE] = text[-1]
        self._clock.spend(len(text) * cells.costs.character)
        return len(text)

    def _skip_run(self, data: bytes) -> int:
        """The same for leading cursor-rights, which follow every number and make up each TAB."""
        ram = self._ram
        count = min(len(data) - len(data.lstrip(data[:1])), ram[RIGHT] - ram[COLUMN])
        if count <= 0 or ram[QUOTE] or ram[INSERTS] or ram[PREVIOUS_CODE] == ESCAPE:
            return 0
        ram[COLUMN] += count
        ram[THIS_CODE] = ram[PREVIOUS_CODE] = CURSOR_RIGHT
        self._clock.spend(count * self._window.cells.costs.control)
        return count
