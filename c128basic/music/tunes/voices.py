"""Turns voices that are written apart into the one order in which PLAY can read them.

PLAY waits whenever the next note's voice is busy, so the notes must come in the order that they
start. Rounding to ticks makes some voices end later than others. Of the notes that should start
together, the one whose voice is free last goes first, and so the others wait for it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import accumulate, chain, groupby
from typing import NamedTuple

from c128basic.music.tunes.lines import Span
from c128basic.music.tunes.strings import packed
from c128basic.play import notation
from c128basic.play.check import PlayProblem
from c128basic.play.notation import VOICES

_SYMBOL = re.compile(r"[OTXU] *\d|[^\s\"]")
_MOST_JOINED = 16  # systems


class _Entry(NamedTuple):
    """A note or a rest, with the T, U and X that stand before it."""

    voice: int
    start: int  # from the last bar line, in the units of PLAY's lengths
    settings: str
    octave: str
    letter: str
    note: str  # with its dot and its sharp or flat; empty for settings that end a line

    @property
    def length(self) -> int:
        length = notation.LENGTHS[ord(self.letter)] if self.note else 0
        return notation.dotted(length) if "." in self.note else length


class _Bar(NamedTuple):
    entries: list[_Entry]
    end: int  # its position in the text

    @property
    def length(self) -> int:
        return sum(entry.length for entry in self.entries)


@dataclass
class _Part:
    """Unlike in a PLAY string, each voice keeps an octave and a length of its own."""

    octave: str = "O4"
    letter: str = "Q"
    filter: str = "X0"


class Interleaver:
    def __init__(self, plain: bytes) -> None:
        self.problems: list[PlayProblem] = []
        self._text = plain.decode()
        self._parts = {voice: _Part() for voice in VOICES}
        self._voice, self._octave, self._letter = 0, "", ""  # what PLAY was last told

    def strings(self, systems: Sequence[list[Span]], tempo: int) -> list[bytes]:
        """PLAY strings for systems that follow one another. Each ends when all its voices have."""
        parts = deepcopy(self._parts)
        lengths = [self._lengths(system) for system in systems]
        self._parts = parts
        strings, first = [], 0
        while first < len(systems):
            after = first + _until_even(lengths[first : first + _MOST_JOINED])
            strings += self._system(list(chain(*systems[first:after])), tempo)
            first = after
        return strings

    def _lengths(self, system: Sequence[Span]) -> Counter[int]:
        lengths: Counter[int] = Counter()
        for line in system:
            lengths[line.voice] += sum(bar.length for bar in self._bars(line.voice, [line]))
        return +lengths

    def _system(self, system: Sequence[Span], tempo: int) -> list[bytes]:
        self._voice, self._octave, self._letter = 0, "", ""
        staves = [
            self._bars(voice, [line for line in system if line.voice == voice])
            for voice in sorted({line.voice for line in system})
        ]
        staves = [bars for bars in staves if bars]
        if len(set(map(len, staves))) > 1:  # the bar lines do not match, so only the ends count
            staves = [[_joined(bars)] for bars in staves]
        chords = []
        for bars in zip(*staves, strict=True):
            self._compare(bars)
            chords += [*self._chords(bars, tempo), "M"]
        return packed(chords)

    def _bars(self, voice: int, lines: list[Span]) -> list[_Bar]:
        part, bars = self._parts[voice], []
        entries: list[_Entry] = []
        now, settings, last = 0, "", 0
        for line in lines:
            dot = accidental = ""
            for match in _SYMBOL.finditer(self._text, line.start, line.end):
                symbol, last = match[0].replace(" ", ""), match.start()
                if symbol in "ABCDEFGR":
                    note = dot + accidental + symbol
                    entries.append(_Entry(voice, now, settings, part.octave, part.letter, note))
                    now += entries[-1].length
                    dot = accidental = settings = ""
                elif symbol in "WHQIS":
                    part.letter = symbol
                elif symbol == ".":
                    dot = symbol
                elif symbol in "#$":
                    accidental = symbol
                elif symbol[0] == "O":
                    part.octave = symbol
                elif symbol not in "M|":
                    settings += symbol
                elif entries:
                    bars.append(_Bar(entries, last))
                    entries, now = [], 0
        if not entries and settings and bars:
            entries = bars.pop().entries
            now = sum(entry.length for entry in entries)
        if settings:
            entries.append(_Entry(voice, now, settings, part.octave, part.letter, ""))
        return [*bars, _Bar(entries, last)] if entries else bars

    def _compare(self, bars: Sequence[_Bar]) -> None:
        """Of three voices, the one that differs from both others is blamed; else the shorter."""
        lengths = [bar.length for bar in bars]
        usual = max(bars, key=lambda bar: (bar.length > 0, lengths.count(bar.length), bar.length))
        for bar in bars:
            if bar.length not in (0, usual.length):
                message = (
                    f"voice {bar.entries[0].voice} lasts {_in_quarters(bar.length)} up to here, "
                    f"and voice {usual.entries[0].voice} lasts {_in_quarters(usual.length)}; "
                    "the shorter one rests until the other has ended"
                )
                self.problems.append(PlayProblem(bar.end, message, False))

    def _chords(self, bars: Sequence[_Bar], tempo: int) -> Iterator[str]:
        entries = sorted((entry for bar in bars for entry in bar.entries), key=_start)
        now, free = 0, dict.fromkeys(VOICES, 0)  # in ticks
        for _, together in groupby(entries, key=_start):
            text = ""
            for entry in sorted(together, key=lambda e: (-free[e.voice], e.voice != self._voice)):
                text += self._spelt(entry, is_busy=free[entry.voice] > now)
                now = max(now, free[entry.voice])
                free[entry.voice] = now + notation.ticks(entry.length, tempo) * bool(entry.note)
            yield text

    def _spelt(self, entry: _Entry, is_busy: bool) -> str:
        part, text = self._parts[entry.voice], ""
        if entry.voice != self._voice:
            self._voice = entry.voice
            text += f"V{entry.voice}"
        # T and U act at once, and so on the note before. X waits for the voice, and starts nothing.
        if is_busy and entry.settings[:1] not in ("", "X"):
            text += part.filter
        text += entry.settings
        part.filter = [part.filter, *re.findall(r"X\d", entry.settings)][-1]
        if entry.note.strip(".#$R") and entry.octave != self._octave:
            self._octave = entry.octave
            text += entry.octave
        if entry.note and entry.letter != self._letter:
            self._letter = entry.letter
            text += entry.letter
        return text + entry.note


def _until_even(lengths: Sequence[Counter[int]]) -> int:
    """How many systems make one, if the voices' lines were only broken at different places."""
    for count, total in enumerate(accumulate(lengths), 1):
        if total.keys() == lengths[0].keys() and len(set(total.values())) <= 1:
            return count
    return 1


def _start(entry: _Entry) -> int:
    return entry.start


def _joined(bars: list[_Bar]) -> _Bar:
    entries, now = [], 0
    for bar in bars:
        entries += [entry._replace(start=now + entry.start) for entry in bar.entries]
        now += bar.length
    return _Bar(entries, bars[-1].end)


def _in_quarters(length: int) -> str:
    quarters = length / notation.QUARTER
    return f"{quarters:g} quarter note{'' if quarters == 1 else 's'}"
