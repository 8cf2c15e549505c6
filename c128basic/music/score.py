"""Music as notes. Every reader of a score gives a `Piece`, and every writer takes one."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from c128basic.chips.sid.waveforms import NOISE, PULSE, SAWTOOTH, TRIANGLE

DEFAULT_BEAT_SECONDS = 0.5  # 120 beats a minute, which MIDI and ABC both assume
# By waveform: General MIDI's flute, sawtooth lead, square lead and synth drum, counted from 0.
MIDI_PROGRAMS = {TRIANGLE: 73, SAWTOOTH: 81, PULSE: 80, NOISE: 118}


class Note(NamedTuple):
    start: float  # seconds
    end: float
    pitch: int  # as in MIDI: 60 is middle C, PLAY's O4C
    voice: int  # the SID's, 1 to 3; in a file that was just read, the number of the part
    waveform: int = PULSE  # one bit of the control register
    volume: int = 15

    @property
    def is_drum(self) -> bool:
        """In a file that was just read, a drum's pitch is its key in General MIDI."""
        return self.waveform == NOISE


class Meter(NamedTuple):
    upper: int
    lower: int  # 4 for quarter notes

    @property
    def beats(self) -> float:
        """The length of a bar."""
        return 4 * self.upper / self.lower

    @staticmethod
    def lasting(beats: float) -> "Meter":
        """The plainest one for a bar of this length."""
        lower = next((each for each in (4, 8, 16, 32) if (beats * each / 4).is_integer()), 64)
        return Meter(max(1, round(beats * lower / 4)), lower)


COMMON_TIME = Meter(4, 4)


class TempoMap:
    """Converts between seconds and beats. A beat is always a quarter note.

    It is given the seconds that a beat takes at the start, and from each later beat on.
    """

    def __init__(
        self, pace: float = DEFAULT_BEAT_SECONDS, changes: Iterable[tuple[float, float]] = ()
    ) -> None:
        paces = {0.0: pace} | dict(sorted(changes, key=lambda change: change[0]))
        self._beats, self._seconds, self._paces = [0.0], [0.0], [paces[0]]
        for beat, new_pace in paces.items():
            if new_pace != self._paces[-1]:
                self._seconds.append(self.seconds(beat))
                self._beats.append(beat)
                self._paces.append(new_pace)

    @property
    def changes(self) -> list[tuple[float, float]]:
        """Each beat at which a tempo starts, from 0, and the seconds that a beat then takes."""
        return list(zip(self._beats, self._paces, strict=True))

    def pace(self, beat: float) -> float:
        return self._paces[bisect_right(self._beats, beat, lo=1) - 1]

    def seconds(self, beat: float) -> float:
        at = bisect_right(self._beats, beat, lo=1) - 1
        return self._seconds[at] + (beat - self._beats[at]) * self._paces[at]

    def beat(self, seconds: float) -> float:
        at = bisect_right(self._seconds, seconds, lo=1) - 1
        return self._beats[at] + (seconds - self._seconds[at]) / self._paces[at]

    def timed(self, notes: Iterable[Note]) -> list[Note]:
        """Notes that start and end at beats, in seconds and in order."""
        return sorted(
            note._replace(start=self.seconds(note.start), end=self.seconds(note.end))
            for note in notes
        )


@dataclass(frozen=True)
class Piece:
    notes: list[Note]
    title: str = ""
    author: str = ""
    tempo: TempoMap = field(default_factory=TempoMap)
    # PLAY's rounding makes the beat waver. This is the tempo to print, where it is another.
    printed_tempo: TempoMap | None = None
    meter: Meter = COMMON_TIME
    meter_changes: Sequence[tuple[float, Meter]] = ()  # each with its beat, where a bar starts
    pickup: float = 0  # the beats before the first full bar
    grid: float | None = None  # the beats to which notes must be rounded, if they are not exact
    part_names: Mapping[int, str] = field(default_factory=dict)
    # What the chord symbols would play: voice 1 is the bass, and voice 2 the third.
    harmony: list[Note] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # what did not survive


def counted(number: int, noun: str) -> str:
    """For remarks: '1 note', '2 notes'."""
    return f"{number} {noun}{'' if number == 1 else 's'}"
