"""A tune as the text of a BASIC program, in capitals."""

import re
from collections.abc import Iterable, Iterator

from c128basic.listing.program import PROGRAM_ROOM
from c128basic.music.songs.data_lines import as_typed
from c128basic.music.tunes.strings import LONGEST_STRING, shortened
from c128basic.music.tunes.tune import Setting, Tune, TuneStatement
from c128basic.play import variables as at
from c128basic.play.notation import DEFAULT_TEMPO

_ROOM = PROGRAM_ROOM - 1000  # the rest is for the opening lines
_LINE_BYTES = 5  # the link, the number and the end mark
_ROW_WIDTH = 74  # what 80 columns leave after a line number
_LARGEST_LINE_NUMBER = 63999
# BASIC finds a variable three times as fast as it reads a number of four digits.
_ADDRESSES: dict[int | None, str] = {at.LENGTH: "L", at.LENGTH + 1: "H"}


def listing(tune: Tune, name: str = "") -> tuple[str, int]:
    """The program, and how many notes at its end had to be left out for lack of memory.

    `name` stands in for a title.
    """
    rows, size, left_out = [], 0, 0
    for row in _rows(tune.statements):
        size += _LINE_BYTES + len(re.sub("PLAY|POKE", "?", row))  # keywords take a byte
        if size < _ROOM:
            rows.append(row)
        else:
            left_out += count_notes("".join(re.findall('"[^"]*"', row)))
    rows = [*_opening(tune, name), *rows]
    if not rows[-1].endswith('M"'):
        rows.append('PLAY "M"')  # READY comes when the last note has ended
    step = 10 if 10 * len(rows) <= _LARGEST_LINE_NUMBER else 1
    return "".join(f"{step * at} {row}\n" for at, row in enumerate(rows, 1)), left_out


def count_notes(string: str) -> int:
    return sum(map(string.count, "ABCDEFG"))


def plain_title(title: str) -> str:
    """A title in characters that can be typed, and that mean nothing special in a listing."""
    return " ".join(re.findall(r"[A-Z0-9'.,!?&()-]+", as_typed(title)))


def _opening(tune: Tune, name: str) -> Iterator[str]:
    yield f"REM {plain_title(tune.title or name)[:LONGEST_STRING]}".strip()
    if author := plain_title(tune.author):
        yield f"REM BY {author[:LONGEST_STRING]}"
    settings = [each for each in tune.statements if isinstance(each, Setting)]
    if any(setting.keyword == "POKE" for setting in settings):
        variables = ":".join(f"{letter}={address}" for address, letter in _ADDRESSES.items())
        yield f"{variables}:REM A POKE HERE SETS A LENGTH THAT HAS NO LETTER"
    # A C128 keeps its tempo from one RUN to the next.
    before_music = tune.statements[: [*map(type, tune.statements), bytes].index(bytes)]
    sets_tempo = any(each[0] == "TEMPO" for each in before_music)
    if tune.tempo != DEFAULT_TEMPO or not sets_tempo:
        yield f"TEMPO {tune.tempo}"


def _rows(statements: Iterable[TuneStatement]) -> Iterator[str]:
    """A statement to a row, but a POKE shares one with what is around it."""
    row, follows_poke = "", False
    for statement in statements:
        is_poke = isinstance(statement, Setting) and statement.keyword == "POKE"
        for text in _texts(statement):
            if row and (is_poke or follows_poke) and len(f"{row}:{text}") <= _ROW_WIDTH:
                row += f":{text}"
                continue
            if row:
                yield row
            row = text
        follows_poke = is_poke
    if row:
        yield row


def _texts(statement: TuneStatement) -> list[str]:
    if isinstance(statement, bytes):
        return [f'PLAY "{string.decode()}"' for string in shortened(statement)]
    if statement.keyword == "METER":
        return []
    if statement.keyword == "POKE":
        return [f"POKE {_ADDRESSES[statement.arguments[0]]},{statement.value}"]
    fields = ("" if value is None else str(value) for value in statement.arguments)
    return [f"{statement.keyword} {','.join(fields)}"]
