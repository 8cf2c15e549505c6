"""A piece in ABC notation, with a V: for each voice."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from c128basic.music.abc.fields import ACCIDENTALS
from c128basic.music.score import Meter, Piece
from c128basic.music.sheet.bars import PrintedBar, staves
from c128basic.music.sheet.keys import key_name, likeliest_key, signature, spelt
from c128basic.music.sheet.words import one_line

_SIGNS = {shift: sign for sign, shift in ACCIDENTALS.items()}
_BARS_IN_A_LINE = 4
_UNITS_IN_A_BEAT = 2  # L:1/8


def abc_text(piece: Piece) -> str:
    sharps, written = likeliest_key(piece.notes), staves(piece)
    meter, (first, *others) = written[0].bars[0]
    written[0].bars[0] = PrintedBar(meter, [first._replace(bpm=None), *others])
    lines = ["X:1", f"T:{_escaped(piece.title) or 'Untitled'}"]
    lines += [f"C:{_escaped(piece.author)}"] if piece.author else []
    lines += [_meter_field(meter), "L:1/8", f"Q:1/4={first.bpm}"]
    lines.append(f"K:{key_name(sharps)}")
    for staff in written:
        if written[1:] or staff.is_low:
            lines.append(f"V:{staff.voice}" + " clef=bass" * staff.is_low)
        bars = [
            f"[{_meter_field(bar.meter)}] " * (bar.meter != before.meter)
            + "".join(_bar(bar, sharps)).strip()
            for before, bar in pairwise([staff.bars[0], *staff.bars])
        ]
        for at in range(0, len(bars), _BARS_IN_A_LINE):
            lines.append(" | ".join(bars[at : at + _BARS_IN_A_LINE]) + " |")
        lines[-1] += "]"
    return "\n".join(lines) + "\n"


def _meter_field(meter: Meter) -> str:
    return f"M:{meter.upper}/{meter.lower}"


def _escaped(text: str) -> str:
    return one_line(text).replace("\\", "/").replace("%", "\\%")


def _bar(bar: PrintedBar, sharps: int) -> Iterator[str]:
    # Programs differ on whether an accidental holds in other octaves, so there it is repeated.
    in_force: dict[str, tuple[int, int | None]] = {
        letter: (shift, None) for letter, shift in signature(sharps).items()
    }
    beam = Fraction(3, 2) if bar.meter.lower == 8 and bar.meter.upper % 3 == 0 else 1
    now = Fraction(0)
    for symbol in bar.notes:
        if now % beam == 0:
            yield " "
        if symbol.bpm:
            yield f"[Q:1/4={symbol.bpm}]"
        if symbol.triplet and symbol.triplet.place == 0:
            yield "(3" if symbol.triplet.size == 3 else f"(3:2:{symbol.triplet.size}"
        if symbol.pitch is None:
            yield "z"
        else:
            letter, shift, octave = spelt(symbol.pitch, sharps)
            if in_force[letter] not in ((shift, None), (shift, octave)):
                in_force[letter] = (shift, octave)
                yield _SIGNS[shift]
            yield letter + "," * (4 - octave) if octave < 5 else letter.lower() + "'" * (octave - 5)
        units = symbol.beats * _UNITS_IN_A_BEAT
        yield ("" if units == 1 else str(units).replace("1/", "/")) + "-" * symbol.is_tied
        now += symbol.beats * (Fraction(2, 3) if symbol.triplet else 1)
