"""A tune as a file. Unlike a program, a tune tells its note values and its length beforehand."""

import math
from collections import deque
from pathlib import Path

from c128basic.music.export import SHEET_SUFFIXES, check_target, sheet_bytes
from c128basic.music.score import Piece
from c128basic.music.style import Style
from c128basic.music.tunes.notes import tune_piece
from c128basic.music.tunes.performance import perform
from c128basic.music.tunes.timing import moments, tick_seconds
from c128basic.music.tunes.tune import Tune

_SLACK_BARS = 0.02  # a last note that is held this much too long does not start another bar


def tune_bytes(tune: Tune, path: Path, style: Style) -> bytes:
    """A score or a .sid file."""
    check_target(path)
    if path.suffix.lower() in SHEET_SUFFIXES:
        return sheet_bytes(tune_piece(tune, style.video), path, style)
    from c128basic.music.psid.writer import psid_bytes

    writes = [write for writes, _ in perform(tune, style.video) for write in writes]
    return psid_bytes(writes, 0, style, str(path))


def loop_ticks(tune: Tune, video: str) -> int:
    """How long one turn is, with the rests at its end."""
    (end,) = deque(moments(tune), maxlen=1)
    return max(end.tick, round(_whole_bars(tune.score) / tick_seconds(video)) if tune.score else 0)


def _whole_bars(piece: Piece) -> float:
    """The seconds from the first note until it could come again at the same place in a bar."""
    first = piece.tempo.beat(piece.notes[0].start)
    last = piece.tempo.beat(max(note.end for note in piece.notes))
    meters = [
        (piece.pickup, piece.meter),
        *(each for each in piece.meter_changes if each[0] < last),
    ]
    line, meter = meters[-1]
    # The place in a bar of the last meter that is as far before a bar line as the first note is.
    place = line - (piece.pickup - first) % piece.meter.beats
    again = place + math.ceil((last - place) / meter.beats - _SLACK_BARS) * meter.beats
    return piece.tempo.seconds(again) - piece.notes[0].start
