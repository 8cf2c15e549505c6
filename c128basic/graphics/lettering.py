"""Text on the bitmap, as CHAR writes it."""

from c128basic.chips.memory import Memory
from c128basic.graphics.bitmap import Bitmap

LOWER_CASE_PAGE, UPPER_CASE_PAGE = 4587, 4588  # of the two fonts
ROM_PAGES = b"\xd8\xd0"

_FONT_CODES = {14: LOWER_CASE_PAGE, 142: UPPER_CASE_PAGE}
_BANK_WITH_FONT = 14
_LONGEST = 128
_LAST_COLUMN, _LAST_ROW = 39, 24


def write(
    bitmap: Bitmap, memory: Memory, source: int, row: int, column: int, text: bytes, reverse: bool
) -> int:
    """Return how many characters were drawn. Wrapping into the last row ends the text."""
    if len(text) > _LONGEST or row > _LAST_ROW:
        return 0
    pen = bitmap.pen(source)
    page = memory.ram0[UPPER_CASE_PAGE]
    drawn = 0
    for offset, code in enumerate(text):
        if code in _FONT_CODES:
            page = memory.ram0[_FONT_CODES[code]]
            wraps = offset >= _LAST_COLUMN  # the ROM tests the wrong counter here
        else:
            start = (page << 8) + 8 * (code & 63 | code >> 7 << 6)
            lines = [memory.peek(start + line & 0xFFFF, _BANK_WITH_FONT) for line in range(8)]
            if reverse:
                lines = [line ^ 0xFF for line in lines]
            if bitmap.multicolour:
                lines = [_in_multicolour(line, source, reverse) for line in lines]
            pen.stamp(40 * row + column, bytes(lines))
            drawn += 1
            wraps = column >= _LAST_COLUMN
            column += 1
        if wraps:
            row, column = row + 1, 0
            if row >= _LAST_ROW:
                break
    return drawn


def _in_multicolour(line: int, source: int, reverse: bool) -> int:
    """Every other pixel is kept. Source 0 stands for two pairs of the other colours."""
    ink, paper = (source, 0) if source else (3, 1) if reverse else (1, 2)
    kept = line >> 1 & 0x55
    return kept * ink | (kept ^ 0x55) * paper
