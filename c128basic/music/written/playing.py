"""Plays written voices through, with their repeats, ties and jumps, and gives the notes."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import attrgetter, itemgetter
from typing import TypeVar

from c128basic.chips.sid.waveforms import NOISE, PULSE
from c128basic.errors import InputError
from c128basic.music.score import Meter, Note, Piece, TempoMap, counted
from c128basic.music.written.events import Chord, Harmony, ScoreEvent, ScoreMark, Tempo, Turn
from c128basic.music.written.jumps import Span, has_lost_jump, jumps, without
from c128basic.music.written.repeats import in_playing_order
from c128basic.music.written.route import Route

_MOST_PLAYED = 300_000  # notes, rests and signs, with all repeats

_Setting = TypeVar("_Setting")


def play_through(
    voices: Sequence[Sequence[ScoreEvent]], place: str, route: Route, order: str = ""
) -> Piece:
    """`order` names the parts to play, and `place` is for an error message."""
    playing = _Playing(place, route)
    for part, events in enumerate(voices, 1):
        playing.add_voice(part, events, order)
    return playing.piece()


class _Playing:
    """All times are in beats, until the tempo of the whole piece is known."""

    def __init__(self, place: str, route: Route) -> None:
        self._place = place
        self._route = route
        self._notes: list[Note] = []
        self._harmony: list[Note] = []
        self._tempos: list[tuple[float, float]] = []
        self._meters: list[tuple[float, Meter]] = []
        self._turns: dict[Turn, list[float]] = {turn: [] for turn in Turn}
        self._passes: dict[ScoreMark, list[float]] = {}
        self._count = 0

    def add_voice(self, part: int, events: Sequence[ScoreEvent], order: str) -> None:
        now = Fraction(0)
        ties: dict[tuple[int, Fraction], int] = {}  # a pitch and its end: its place in the notes
        symbols: list[tuple[float, Harmony]] = []
        for event in in_playing_order(events, order, self._route.takes_repeats):
            self._tally(len(event.pitches) or 1 if isinstance(event, Chord) else 1)
            if isinstance(event, Chord):
                self._add_chord(event, part, now, ties)
                if event.meter and part == 1:
                    self._meters.append((float(now), event.meter))
                now += 4 * event.length
            elif isinstance(event, Tempo):
                self._tempos.append((float(now), event.beat_seconds))
            elif isinstance(event, Harmony):
                symbols.append((float(now), event))
            elif isinstance(event, Turn):
                if part == 1:
                    self._turns[event].append(float(now))
            elif self._route.takes_jumps:
                self._passes.setdefault(event, []).append(float(now))
        ends = [start for start, _ in symbols[1:]] + [float(now)]
        self._harmony = self._harmony or [
            Note(start, end, pitch, voice)
            for (start, symbol), end in zip(symbols, ends, strict=False)
            for voice, pitch in enumerate(symbol.pitches, 1)
            if end > start
        ]

    def piece(self) -> Piece:
        remarks = []
        if not self._tempos:
            remarks.append("the piece has no tempo, so it plays at 120 quarter notes a minute")
        if has_lost_jump(self._passes):
            remarks.append("dropped a D.S. that has no segno before it")
        taken = list(jumps(self._passes))
        if taken:
            remarks.append(
                f"followed {counted(len(taken), 'jump')} of D.C. or D.S.; --no-jumps plays on"
            )
        self._count = 0
        spans = list(self._spans(taken))
        tempos = TempoMap(changes=self._tempos).changes
        tempo = TempoMap(changes=self._changes_with_jumps(tempos, spans))
        meters = list(self._changes_with_jumps(self._meters, spans))
        self._count = 0
        notes, harmony = (
            tempo.timed(self._with_jumps(each, spans)) for each in (self._notes, self._harmony)
        )
        end = max((note.end for note in notes), default=0)
        changes = [(beat, meter) for beat, meter in meters[1:] if tempo.seconds(beat) < end]
        return Piece(notes, tempo=tempo, meter_changes=changes, harmony=harmony, remarks=remarks)

    def _add_chord(
        self, chord: Chord, part: int, now: Fraction, ties: dict[tuple[int, Fraction], int]
    ) -> None:
        end = now + 4 * chord.length
        for pitch in chord.pitches:
            is_short = chord.is_staccato and pitch not in chord.tied
            stop = float((now + end) / 2 if is_short else end)
            at = ties.pop((pitch, now), len(self._notes))
            if at < len(self._notes):
                self._notes[at] = self._notes[at]._replace(end=stop)
            else:
                waveform = NOISE if chord.is_drum else PULSE
                self._notes.append(Note(float(now), stop, pitch, part, waveform))
            if pitch in chord.tied:
                ties[pitch, end] = at

    def _spans(self, taken: list[tuple[float, Span]]) -> Iterator[Span]:
        """What to play. After a jump and its return, the music goes on with whatever follows."""
        turns = list(zip(*self._turns.values(), strict=True))
        done = 0.0
        for jump, span in taken:
            yield done, jump
            self._tally(len(turns))
            yield from without(span, [] if self._route.repeats_after_jump else turns)
            done = jump
        yield done, math.inf

    def _changes_with_jumps(
        self, settings: list[tuple[float, _Setting]], spans: list[Span]
    ) -> Iterator[tuple[float, _Setting]]:
        """Each span starts with the setting that is in force where it is written."""
        now, last = 0.0, None
        for start, end in spans:
            first = max(bisect_right(settings, start, key=itemgetter(0)) - 1, 0)
            for beat, setting in settings[first : bisect_left(settings, end, key=itemgetter(0))]:
                self._tally(1)
                if setting != last:
                    yield max(beat - start, 0) + now, setting
                last = setting
            now += end - start

    def _with_jumps(self, notes: list[Note], spans: list[Span]) -> Iterator[Note]:
        notes, now = sorted(notes), 0.0
        for start, end in spans:
            first, after = (bisect_left(notes, at, key=attrgetter("start")) for at in (start, end))
            self._tally(after - first)
            for note in notes[first:after]:
                yield note._replace(
                    start=note.start - start + now, end=min(note.end, end) - start + now
                )
            now += end - start

    def _tally(self, count: int) -> None:
        self._count += count
        if self._count > _MOST_PLAYED:
            raise InputError(
                f"{self._place}: too long: with its repeats it has over {_MOST_PLAYED:,} notes"
            )
