"""RENUMBER, with the ROM's idea of what refers to a line."""

import re
from collections.abc import Iterator, Sequence

from c128basic.errors import BasicError, Error
from c128basic.listing.keywords import KEYWORDS
from c128basic.listing.program import HIGHEST_LINE_NUMBER, Line, checked_line_number

_JUMPS = ("GOTO", "RUN", "GOSUB", "THEN", "RESTORE", "RESUME", "TRAP", "ELSE")
# Like the ROM, this knows quotes but not REM or DATA, whose text holds no tokens unless shifted.
_STRING_OR_JUMP = rb'"[^"]*"?|([%b]|%b *%b|%b[^,:]*,)' % (
    b"".join(KEYWORDS[name].token for name in _JUMPS),
    *(KEYWORDS[name].token for name in ("GO", "TO", "COLLISION")),
)
_NUMBER = rb" *(\d(?: *\d)*)( *,)?"
_FIRST_TOO_LARGE = HIGHEST_LINE_NUMBER & 0xFF00  # the ROM compares only the high byte


def renumber(lines: Sequence[Line], new: int = 10, step: int = 10, start: int = 0) -> list[Line]:
    """Number the lines from `start` on as `new`, `new + step` and so on."""
    if step == 0 or any(new <= line.number < start for line in lines):
        raise BasicError(Error.ILLEGAL_QUANTITY)
    numbers = []
    for line in lines:
        if line.number < start:
            numbers.append(line.number)
            continue
        numbers.append(new)
        new += step
        if new >= _FIRST_TOO_LARGE:
            raise BasicError(Error.LINE_NUMBER_TOO_LARGE)
    changes: dict[int, int] = {}
    for line, number in zip(lines, numbers, strict=True):
        changes.setdefault(line.number, number)
    return [
        Line(number, _redirect(line, changes)) for line, number in zip(lines, numbers, strict=True)
    ]


def _redirect(line: Line, changes: dict[int, int]) -> bytes:
    tokens = bytearray()
    done = 0
    for start, end in references(line.tokens):
        target = checked_line_number(line.tokens[start:end])
        if target not in changes:
            raise BasicError(Error.UNRESOLVED_REFERENCE, line.number)
        spaces = b" " * line.tokens.count(b" ", start, end)  # those among the digits stay
        tokens += line.tokens[done:start] + b"%d" % changes[target] + spaces
        done = end
    return bytes(tokens) + line.tokens[done:]


def references(tokens: bytes) -> Iterator[tuple[int, int]]:
    """Where each line number in a line starts and ends."""
    number_pattern = re.compile(_NUMBER)
    for jump in re.finditer(_STRING_OR_JUMP, tokens):
        at, listed = jump.end(), jump[1]
        while listed and (number := number_pattern.match(tokens, at)):
            yield number.span(1)
            at, listed = number.end(), number[2]
