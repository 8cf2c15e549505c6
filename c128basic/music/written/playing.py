"""Plays written voices through, with their repeats, ties and jumps, and gives the notes."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import attrgetter

from c128basic.chips.sid.waveforms import NOISE, PULSE
from c128basic.errors import InputError
from c128basic.music.score import Note, Piece, TempoMap, counted
from c128basic.music.written.events import Chord, Harmony, ScoreEvent, ScoreMark, Tempo
from c128basic.music.written.jumps import has_lost_jump, stretches
from c128basic.music.written.repeats import in_playing_order
from c128basic.music.written.route import Route

_MOST_PLAYED = 300_000  # notes, rests and signs, with all repeats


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
                now += 4 * event.length
            elif isinstance(event, Tempo):
                self._tempos.append((float(now), event.beat_seconds))
            elif isinstance(event, Harmony):
                symbols.append((float(now), event))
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
        spans = list(stretches(self._passes))
        if jumps := len(spans) // 2:
            remarks.append(
                f"followed {counted(jumps, 'jump')} of D.C. or D.S.; --no-jumps plays on"
            )
        tempo = TempoMap(changes=self._tempo_changes(spans))
        self._count = 0
        notes, harmony = (
            tempo.timed(self._with_jumps(each, spans)) for each in (self._notes, self._harmony)
        )
        return Piece(notes, tempo=tempo, harmony=harmony, remarks=remarks)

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

    def _tempo_changes(self, spans: list[tuple[float, float]]) -> Iterator[tuple[float, float]]:
        written = TempoMap(changes=self._tempos)
        changes, now = written.changes, 0.0
        for start, end in spans:
            yield now, written.pace(start)
            for beat, pace in changes[
                bisect_left(changes, (start,)) : bisect_left(changes, (end,))
            ]:
                self._tally(1)
                yield beat - start + now, pace
            now += end - start

    def _with_jumps(self, notes: list[Note], spans: list[tuple[float, float]]) -> Iterator[Note]:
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
