"""Cuts each voice into bars of notes and rests that can be printed, with ties between them."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from c128basic.chips.sid.waveforms import PULSE
from c128basic.music.score import Meter, Note, Piece
from c128basic.music.sheet.rhythm import FINEST, UNITS, Cell, Rhythm, is_exact

# In units, from a dotted whole note down to a sixty-fourth.
_VALUES = (288, 192, 144, 96, 72, 48, 36, 24, 18, 12, 6, 3)
# A silence before the next note is not a rest if it is shorter than either of these.
_BREATH_UNITS, _BREATH_SHARE = 6.2, 0.07
_LOWEST_TREBLE = 57


class Triplet(NamedTuple):
    """The bracket that a note stands under."""

    third: Fraction  # the written beats of a third of it
    size: int  # its notes and rests
    place: int  # of this one, from 0


class PrintedNote(NamedTuple):
    """A note, or without a pitch a rest."""

    beats: Fraction  # as written; in a triplet it takes two thirds of that
    pitch: int | None
    is_tied: bool  # to the next
    bpm: int | None  # a tempo mark above it
    triplet: Triplet | None = None


class PrintedBar(NamedTuple):
    meter: Meter
    notes: list[PrintedNote]


class Staff(NamedTuple):
    voice: int
    waveform: int  # of its first note
    is_low: bool  # it is better read in the bass clef
    bars: list[PrintedBar]


class _Held(NamedTuple):
    start: int
    end: int
    pitch: int


def staves(piece: Piece) -> list[Staff]:
    """A staff for each voice that plays, all equally long. The first has the tempo marks."""
    pickup = round(piece.pickup * UNITS)
    lead = -pickup % UNITS if pickup % FINEST else 0  # a rest completes a triplet upbeat
    voices = {
        voice: [note for note in piece.notes if note.voice == voice]
        for voice in sorted({note.voice for note in piece.notes}) or [1]
    }
    spans = {voice: _spans(notes, piece, lead) for voice, notes in voices.items()}
    # A last note that is held a little past a bar line does not start another bar.
    places = (max(start, end - _BREATH_UNITS) for each in spans.values() for start, end in each)
    last = max(places, default=0)
    lines, meters = _bar_lines(piece, pickup, lead, last)
    marks = _tempo_marks(piece, lead)
    result = []
    for voice, notes in voices.items():
        rhythm = Rhythm(
            [start for start, _ in spans[voice]], [end for _, end in spans[voice]], lines
        )
        bars = _bars(_rounded(notes, spans[voice], rhythm), rhythm, lines, marks)
        is_low = bool(notes) and median(note.pitch for note in notes) < _LOWEST_TREBLE
        waveform = notes[0].waveform if notes else PULSE
        result.append(Staff(voice, waveform, is_low, list(map(PrintedBar, meters, bars))))
        marks = {}
    return result


def _spans(notes: Sequence[Note], piece: Piece, lead: int) -> list[tuple[float, float]]:
    """The start and the end of each note, in units."""

    def place(seconds: float, grid: float) -> float:
        beat = piece.tempo.beat(seconds)
        return lead + UNITS * (round(beat / grid) * grid if grid else beat)

    starts = [place(note.start, piece.grid or 0) for note in notes]
    spans = []
    for note, start, after in zip(notes, starts, [*starts[1:], math.inf], strict=False):
        end = place(note.end, (piece.grid or 0) / 2)  # half, for staccato
        is_breath = after - end < max(_BREATH_UNITS, _BREATH_SHARE * (end - start))
        spans.append((start, after if end > after or (is_breath and not is_exact(end)) else end))
    return spans


def _bar_lines(piece: Piece, pickup: int, lead: int, last: float) -> tuple[list[int], list[Meter]]:
    """The lines from 0 to the first one after `last`, and the meter of each bar."""
    changes = {
        _plain(beat * UNITS + lead): _printable(meter) for beat, meter in piece.meter_changes
    }
    places = sorted(changes)
    meter = changes.get(0, _printable(piece.meter))
    lines, meters = ([0, pickup + lead], [meter]) if pickup else ([0], [])
    while lines[-1] <= last + FINEST / 2:
        start = lines[-1]
        passed = bisect_right(places, start)
        meter = changes[places[passed - 1]] if passed else meter
        full = start + _plain(meter.beats * UNITS)
        lines.append(min([full, *places[passed : passed + 1]]))
        meters.append(meter if lines[-1] == full else Meter.lasting((lines[-1] - start) / UNITS))
    return lines, meters


def _printable(meter: Meter) -> Meter:
    return meter if meter.upper and 64 % meter.lower == 0 else Meter.lasting(meter.beats)


def _plain(place: float) -> int:
    return round(place / FINEST) * FINEST


def _tempo_marks(piece: Piece, lead: int) -> dict[float, int]:
    marks, last = {}, 0
    for beat, pace in (piece.printed_tempo or piece.tempo).changes:
        if (bpm := max(1, round(60 / pace))) != last:
            marks[beat and beat * UNITS + lead] = last = bpm
    return marks


def _rounded(
    notes: Sequence[Note], spans: Sequence[tuple[float, float]], rhythm: Rhythm
) -> list[_Held]:
    """Of notes that come to share a place, the last is kept."""
    starts = [rhythm.nearest(start) for start, _ in spans]
    limits = [*starts[1:], rhythm.cells[-1].end]
    return [
        _Held(
            start, min(limit, max(rhythm.nearest(end), start + rhythm.cell(start).step)), note.pitch
        )
        for note, (_, end), start, limit in zip(notes, spans, starts, limits, strict=False)
        if start < limit
    ]


def _bars(
    notes: list[_Held], rhythm: Rhythm, lines: list[int], tempos: dict[float, int]
) -> list[list[PrintedNote]]:
    marks = {rhythm.nearest(place): bpm for place, bpm in tempos.items() if place < lines[-1]}
    starts = [note.start for note in notes]
    cuts = sorted({*lines, *starts, *(note.end for note in notes), *marks})
    triplets = {
        cell.start: cell
        for cell in rhythm.cells
        if cell.is_triplet and bisect_right(cuts, cell.start) < bisect_left(cuts, cell.end)
    }
    cuts = sorted({*cuts, *triplets, *(cell.end for cell in triplets.values())})

    def printed(start: int, end: int, scale: Fraction) -> Iterator[PrintedNote]:
        at = bisect_right(starts, start) - 1
        note = notes[at] if at >= 0 and notes[at].end > start else None
        left, bpm = int((end - start) * scale), marks.get(start)
        while left:
            value = next(each for each in _VALUES if each <= left)
            left -= value
            is_tied = note is not None and (left > 0 or end < note.end)
            yield PrintedNote(Fraction(value, UNITS), note.pitch if note else None, is_tied, bpm)
            bpm = None

    bars: list[list[PrintedNote]] = [[] for _ in lines[1:]]
    bracketed: list[PrintedNote] = []
    for start, end in pairwise(cuts):
        bar, cell = bars[bisect_right(lines, start) - 1], rhythm.cell(start)
        if cell.start not in triplets:
            bar += printed(start, end, Fraction(1))
            continue
        bracketed += printed(start, end, Fraction(3, 2))
        if end == cell.end:
            bar += _under_bracket(bracketed, cell)
            bracketed = []
    return bars


def _under_bracket(notes: list[PrintedNote], cell: Cell) -> Iterator[PrintedNote]:
    third = Fraction(cell.end - cell.start, 2 * UNITS)
    return (note._replace(triplet=Triplet(third, len(notes), at)) for at, note in enumerate(notes))
