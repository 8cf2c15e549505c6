"""Finds the beat of music that is only known by what the SID was told.

If PLAY made the notes, their lengths in ticks tell the letters that were written. Otherwise the
onsets may lie on an even grid. Failing both, the music keeps its time at a nominal tempo.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from c128basic.music.score import Note, Piece, TempoMap
from c128basic.music.sheet.meter import likeliest_bars
from c128basic.music.tunes.timing import tick_seconds
from c128basic.play import notation
from c128basic.play.notation import QUARTER

Point = tuple[float, float]  # a beat, and its seconds

# Two notes that PLAY starts for the same tick are up to half a tick apart.
_TOGETHER_TICKS = 0.6
_LETTERED_SHARE = 0.98  # of the notes, for the music to count as written in PLAY's letters
_ROUNDING_SHARE = 0.12  # how much longer a W may be written than it sounds, beside sixteenths
_WAITING_TICKS = 2.5  # how long a voice may wait for the others after its note
_GRID_TOLERANCE_TICKS, _FINEST_GRID_TICKS = 2.2, 5
_FEWEST_ON_A_GRID = 4
_USUAL_BEAT_SECONDS = 0.55


def with_beat(notes: list[Note], tempos: Sequence[tuple[float, int]], video: str) -> Piece:
    """`tempos` has each TEMPO that was seen, after the earliest time when it may have been set."""
    if not notes:
        return Piece(notes)
    origin, tick = notes[0].start, tick_seconds(video)
    notes = [note._replace(start=note.start - origin, end=note.end - origin) for note in notes]
    tempos = [(seconds - origin, tempo) for seconds, tempo in tempos]
    if not (piece := _from_letters(notes, tempos, tick) or _from_grid(notes, tick)):
        return Piece(notes)
    meter, pickup = likeliest_bars(piece.notes, piece.tempo)
    return replace(piece, meter=meter, pickup=pickup)


def tempo_through(points: Iterable[Point], tolerance: float) -> TempoMap:
    """As few changes of tempo as pass each point within so many seconds. It starts at (0, 0)."""
    changes: list[Point] = []
    start = last = (0.0, 0.0)
    least, most = 0.0, math.inf  # the paces that suit all points since `start`
    for beat, seconds in points:
        if beat <= last[0] or seconds <= last[1]:
            continue
        if not least <= (seconds - start[1]) / (beat - start[0]) <= most:
            changes.append((start[0], (last[1] - start[1]) / (last[0] - start[0])))
            start, least, most = last, 0.0, math.inf
        least = max(least, (seconds - tolerance - start[1]) / (beat - start[0]))
        most = min(most, (seconds + tolerance - start[1]) / (beat - start[0]))
        last = (beat, seconds)
    if last != start:
        changes.append((start[0], (last[1] - start[1]) / (last[0] - start[0])))
    return TempoMap(changes=changes)


def _from_letters(
    notes: list[Note], tempos: Sequence[tuple[float, int]], tick: float
) -> Piece | None:
    if not tempos:
        return None
    lettered = [_letter(note, tempos, tick) for note in notes]
    if sum(map(bool, lettered)) < _LETTERED_SHARE * len(notes):
        return None
    points: list[Point] = [(0, 0)]
    ends: dict[int, Point] = {}  # of each voice's last note
    written, marks = [], []
    tempo = next(filter(None, lettered))[1]
    for note, found in zip(notes, lettered, strict=True):
        if note.start - points[-1][1] > _TOGETHER_TICKS * tick:
            passed = [end for end in ends.values() if end[1] < note.start + _TOGETHER_TICKS * tick]
            beat, seconds = max(
                [points[-1], *passed], key=lambda point: (round(point[1] / tick), point)
            )
            if rest := _rest((note.start - seconds) / tick, tempo):
                points.append((max(beat, points[-1][0]), seconds))
                beat += rest
            points.append((max(beat, points[-1][0]), note.start))
        old_tempo = tempo
        length, tempo = found or (max(_rest((note.end - note.start) / tick, tempo), 0.125), tempo)
        if tempo != old_tempo:
            marks.append(points[-1])
        ends[note.voice] = (points[-1][0] + length, note.end)
        written.append(note._replace(start=points[-1][0], end=ends[note.voice][0]))
    points.append(max(ends.values()))
    exact = tempo_through(points, tolerance=0.3 * tick)
    printed = tempo_through([*marks, points[-1]], tolerance=0)
    timed = [
        note._replace(
            start=exact.seconds(each.start), end=_end(note, exact.seconds(each.end), tick)
        )
        for note, each in zip(notes, written, strict=True)
    ]
    return Piece(sorted(timed), tempo=exact, printed_tempo=printed)


def _end(note: Note, written: float, tick: float) -> float:
    """The written end of a note, unless the note clearly sounded for another time."""
    is_near = abs(written - note.end) < max(
        _WAITING_TICKS * tick, _ROUNDING_SHARE * (note.end - note.start)
    )
    return written if is_near else note.end


def _letter(
    note: Note, tempos: Sequence[tuple[float, int]], tick: float
) -> tuple[float, int] | None:
    """The beats of the letter that gives this note's length, and the TEMPO at which it does."""
    at = max(0, bisect_left(tempos, (note.start,)) - 1)
    # A note starts after a tick and ends on one, so it is up to a tick shorter than its count.
    count = math.ceil((note.end - note.start) / tick)
    for _, tempo in (tempos[at], *tempos[at - 1 : at]):
        for length in notation.ALL_LENGTHS:
            if notation.ticks(length, tempo) == count:
                return length / QUARTER, tempo
    return None


def _rest(count: float, tempo: int) -> float:
    """The beats of a silence of so many ticks. Each rest in it was rounded up."""
    count = round(count)
    for length in notation.ALL_LENGTHS:
        if notation.ticks(length, tempo) == count:
            return length / QUARTER
    return round(max(0, count - 1) * tempo / QUARTER * 4) / 4


def _from_grid(notes: list[Note], tick: float) -> Piece | None:
    onsets = [notes[0].start]
    for note in notes:
        if note.start - onsets[-1] > _GRID_TOLERANCE_TICKS * tick:
            onsets.append(note.start)
    gaps = [after - onset for onset, after in pairwise(onsets)]
    if len(onsets) < _FEWEST_ON_A_GRID:
        return None
    ((commonest, _),) = Counter(round(gap / tick) for gap in gaps).most_common(1)
    near = [gap for gap in gaps if abs(gap / tick - commonest) < _GRID_TOLERANCE_TICKS]
    for parts in (1, 2, 3, 4, 6, 8, 12):
        guess = sum(near) / len(near) / parts
        if guess >= _FINEST_GRID_TICKS * tick and (step := _fitted_step(onsets, guess, tick)):
            usual_gap = step * parts
            pace = usual_gap * 2 ** round(math.log2(_USUAL_BEAT_SECONDS / usual_gap))
            return Piece(notes, tempo=TempoMap(pace), grid=step / pace)
    return None


def _fitted_step(onsets: list[float], step: float, tick: float) -> float | None:
    """Refine the step by least squares from onset to onset, as long as each is on the grid."""
    products = squares = 0.0
    place = 0
    for before, onset in pairwise(onsets):
        place += max(1, round((onset - before) / step))
        products, squares = products + place * onset, squares + place * place
        step = products / squares
        if abs(onset - place * step) > min(_GRID_TOLERANCE_TICKS * tick, step / 3):
            return None
    return step
