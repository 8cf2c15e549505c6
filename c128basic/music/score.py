"""Music as notes: what an imported file holds, and what a list of SID writes plays."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from c128basic.chips.sid import MODE_VOLUME, REGISTERS_AT_READY, Write
from c128basic.chips.sid_voices import CONTROL, FREQUENCY, VOICE_REGISTERS
from c128basic.chips.sid_waveforms import GATE, PULSE, TEST, WAVEFORMS
from c128basic.clock import CLOCK_HZ

VOICES = (1, 2, 3)

_FREQUENCY_HIGH = FREQUENCY + 1
# A frequency is written a byte at a time, and the pitch in between is not a note. Two POKEs
# from BASIC can be this far apart, but steps of a sweep are told by the order of their bytes.
_HALF_WRITTEN_SECONDS = 0.05
_SHORTEST_SECONDS = 0.004


class Note(NamedTuple):
    start: float  # seconds
    end: float
    pitch: int  # as in MIDI: 60 is middle C, PLAY's O4C
    voice: int  # the SID's, 1 to 3; in a `Piece`, the number of the part
    waveform: int = PULSE  # one bit of the control register
    volume: int = 15


class Piece(NamedTuple):
    """An imported file. `remarks` tell the user what did not survive."""

    title: str
    notes: list[Note]
    remarks: list[str]
    lead: int | None = None  # the part that the file itself calls the melody


class TempoMap:
    """Turns a place in a score into seconds, given the seconds per unit from each change on."""

    def __init__(self, pace: float, changes: Iterable[tuple[float, float]]) -> None:
        self._places, self._seconds, self._paces = [0.0], [0.0], [pace]
        for place, new_pace in sorted(changes, key=lambda change: change[0]):
            self._seconds.append(self.seconds(place))
            self._places.append(place)
            self._paces.append(new_pace)

    def seconds(self, place: float) -> float:
        index = bisect_right(self._places, place) - 1
        return self._seconds[index] + (place - self._places[index]) * self._paces[index]


def counted(number: int, noun: str) -> str:
    """For remarks: '1 note', '2 notes'."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


class Transcriber:
    """Follows SID writes. A note lasts while its gate is open and its nearest semitone stays."""

    def __init__(self, video: str) -> None:
        self._hertz = CLOCK_HZ[video]
        self._registers = bytearray(REGISTERS_AT_READY)
        self._sounding: dict[int, Note] = {}
        self._half_written: set[int] = set()  # voices whose note began with a low byte alone
        self._notes: list[Note] = []
        self._now = 0.0

    def feed(self, writes: Iterable[Write]) -> None:
        for cycle, register, value in writes:
            self._now = cycle / self._hertz
            self._registers[register] = value
            index, offset = divmod(register, VOICE_REGISTERS)
            if index < len(VOICES) and (offset <= _FREQUENCY_HIGH or offset == CONTROL):
                self._follow(index + 1, offset)

    def finish(self, end_cycle: int | None = None) -> list[Note]:
        """All notes, in order. Gates that are still open close at `end_cycle`."""
        self._now = max(self._now, (end_cycle or 0) / self._hertz)
        for voice in VOICES:
            self._close(voice, _SHORTEST_SECONDS)
        return sorted(self._notes)

    def _follow(self, voice: int, offset: int) -> None:
        pitch, control = self._heard(voice)
        before = self._sounding.get(voice)
        in_between = offset == _FREQUENCY_HIGH and voice in self._half_written
        self._half_written.discard(voice)
        if before and before.pitch == pitch:
            return
        self._close(voice, _HALF_WRITTEN_SECONDS if in_between else _SHORTEST_SECONDS)
        if pitch is not None:
            waveform = 1 << control.bit_length() - 1
            volume = self._registers[MODE_VOLUME] & 15
            self._sounding[voice] = Note(self._now, self._now, pitch, voice, waveform, volume)
            if offset < _FREQUENCY_HIGH:
                self._half_written.add(voice)

    def _heard(self, voice: int) -> tuple[int | None, int]:
        """The voice's pitch, if it is sounding, and its control register."""
        base = (voice - 1) * VOICE_REGISTERS
        control = self._registers[base + CONTROL]
        frequency = int.from_bytes(self._registers[base : base + 2], "little")
        if not frequency or control & (GATE | TEST) != GATE or not control & WAVEFORMS:
            return None, control
        hertz = frequency * self._hertz / 2**24
        return max(0, round(69 + 12 * math.log2(hertz / 440))), control

    def _close(self, voice: int, shortest: float) -> None:
        note = self._sounding.pop(voice, None)
        if note and self._now - note.start >= shortest:
            self._notes.append(note._replace(end=self._now))


def notes_from_writes(
    writes: Iterable[Write], video: str, end_cycle: int | None = None
) -> list[Note]:
    transcriber = Transcriber(video)
    transcriber.feed(writes)
    return transcriber.finish(end_cycle)
