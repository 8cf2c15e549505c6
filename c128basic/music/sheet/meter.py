"""Finds bar lines for music that marks none: they go where the fewest notes would be cut."""

import math
from collections.abc import Sequence

from c128basic.music.score import COMMON_TIME, Meter, Note, TempoMap

_THREE_FOUR, _SIX_EIGHT = Meter(3, 4), Meter(6, 8)
_SLACK_BEATS = 0.13  # a note that is held this much past a bar line is not cut by it
# Anything but plain common time must cut less than this share of the notes that that would.
_CLEARLY_FEWER = 0.4
_FEWEST_CUTS = 2  # one or two tied notes tell nothing

Span = tuple[float, float]  # the beats at which a note starts and ends


def likeliest_bars(notes: Sequence[Note], tempo: TempoMap) -> tuple[Meter, float]:
    """The meter, and the beats before the first full bar."""
    spans = _spans(notes, tempo)
    cuts = {
        (meter, eighths / 2): _cuts(spans, meter.beats, eighths / 2)
        for eighths in range(8)
        for meter in (COMMON_TIME, _THREE_FOUR)
        if eighths / 2 < meter.beats
    }
    meter, pickup = min(cuts, key=cuts.__getitem__)
    plain = cuts[COMMON_TIME, 0]
    if plain <= _FEWEST_CUTS or cuts[meter, pickup] > _CLEARLY_FEWER * plain:
        return COMMON_TIME, 0
    return as_grouped(meter, pickup, notes, tempo), pickup


def as_grouped(meter: Meter, pickup: float, notes: Sequence[Note], tempo: TempoMap) -> Meter:
    """A bar of three quarters is in 6/8 if its notes fall into two halves."""
    spans = _spans(notes, tempo)
    is_halved = meter == _THREE_FOUR and _cuts(spans, 1.5, pickup) < _cuts(spans, 1, pickup)
    return _SIX_EIGHT if is_halved else meter


def _spans(notes: Sequence[Note], tempo: TempoMap) -> list[Span]:
    return [(tempo.beat(note.start), tempo.beat(note.end)) for note in notes]


def _cuts(spans: Sequence[Span], distance: float, first: float) -> int:
    """How many notes are held across a line, with lines at this distance from the first on."""
    return sum(
        math.floor((start + _SLACK_BEATS - first) / distance)
        < math.floor((end - _SLACK_BEATS - first) / distance)
        for start, end in spans
    )
