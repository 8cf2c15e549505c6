"""The notes that a tune plays, and where they stand in beats and bars."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from c128basic.clock import CLOCK_HZ
from c128basic.music.score import COMMON_TIME, Meter, Note, Piece, TempoMap
from c128basic.music.sheet.beat import tempo_through
from c128basic.music.sheet.meter import as_grouped, likeliest_bars
from c128basic.music.transcriber import Transcriber
from c128basic.music.tunes.performance import perform
from c128basic.music.tunes.timing import Moment, moments, tick_seconds
from c128basic.music.tunes.tune import Tune
from c128basic.play.notation import QUARTER, VOICES

_METERS = (Meter(4, 4), Meter(3, 4), Meter(2, 4), Meter(5, 4), Meter(9, 8), Meter(3, 8))
# Following PLAY's rounding more closely would put a change of tempo into every bar of a MIDI file.
_WAVERING_TICKS = 1.5


def tune_notes(tune: Tune, video: str = "ntsc", most_seconds: float = math.inf) -> list[Note]:
    """As they sound: each lasts for as long as its voice's gate is open."""
    transcriber, end = Transcriber(video), 0
    for writes, cycle in perform(tune, video):
        transcriber.feed(writes)
        if (end := cycle) > most_seconds * CLOCK_HZ[video]:
            break
    return transcriber.finish(end)


def tune_piece(tune: Tune, video: str = "ntsc") -> Piece:
    """As they are written: each has its note value, and the beat follows PLAY's rounding."""
    if tune.score:
        return replace(tune.score, title=tune.title, author=tune.author)
    timeline, tick = list(moments(tune)), tick_seconds(video)
    sounding, notes = tune_notes(tune, video), []
    for voice in VOICES:
        written = (moment for moment in timeline if moment.voice == voice and moment.is_note)
        heard = (note for note in sounding if note.voice == voice)
        notes += [
            note._replace(
                start=moment.start / QUARTER, end=(moment.start + moment.length) / QUARTER
            )
            for moment, note in zip(written, heard, strict=False)
        ]
    points = [(moment.start / QUARTER, moment.tick * tick) for moment in timeline]
    tempo = tempo_through(points, tolerance=_WAVERING_TICKS * tick)
    notes = tempo.timed(notes)
    piece = Piece(notes, tune.title, tune.author, tempo, _mean_tempo(timeline, tick))
    return _with_bars(piece, timeline)


def _mean_tempo(timeline: Sequence[Moment], tick: float) -> TempoMap:
    """One tempo for each TEMPO."""
    firsts = [next(same) for _, same in groupby(timeline, key=lambda moment: moment.tempo)]
    return TempoMap(
        changes=[
            (start.start / QUARTER, (end.tick - start.tick) * tick * QUARTER / length)
            for start, end in pairwise([*firsts, timeline[-1]])
            if (length := end.start - start.start) and end.tick > start.tick
        ]
    )


def _with_bars(piece: Piece, timeline: Sequence[Moment]) -> Piece:
    """By METER, or else by the usual distance between two Ms, or else by the notes."""
    meters = [
        (next(same).start / QUARTER, Meter(*filter(None, numbers)))
        for numbers, same in groupby(timeline, key=lambda moment: moment.meter)
        if numbers
    ]
    lines = sorted({0.0, *(moment.start / QUARTER for moment in timeline[:-1] if not moment.voice)})
    if meters:
        (_, meter), *changes = meters
        pickup = lines[1] if lines[1:] and lines[1] < meter.beats else 0
        return replace(piece, meter=meter, meter_changes=changes, pickup=pickup)
    if any(line < timeline[-1].start / QUARTER for line in lines[1:]):
        distances = Counter(after - line for line, after in pairwise(lines))
        usual = max(distances, key=lambda size: (distances[size], size))
        meter = next((each for each in _METERS if usual % each.beats == 0), COMMON_TIME)
        pickup = lines[1] if lines[2:] and lines[1] < meter.beats else 0
        meter = as_grouped(meter, pickup, piece.notes, piece.tempo)
    else:
        meter, pickup = likeliest_bars(piece.notes, piece.tempo)
    return replace(piece, meter=meter, pickup=pickup)
