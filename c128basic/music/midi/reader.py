"""The notes of a standard MIDI file. A part is one channel of one track."""

from collections import Counter, defaultdict, deque

from c128basic.chips.sid.waveforms import NOISE, PULSE
from c128basic.listing.decoding import decode_text
from c128basic.music.midi.events import DRUM_CHANNEL, META, MidiEvent, parse_midi
from c128basic.music.score import COMMON_TIME, Meter, Note, Piece, TempoMap, counted

_NOTE_OFF, _NOTE_ON, _CONTROL, _PROGRAM, _PITCH_BEND = 0x80, 0x90, 0xB0, 0xC0, 0xE0
_TRACK_NAME, _SET_TEMPO, _TIME_SIGNATURE = 0x03, 0x51, 0x58
_NO_BEND = b"\x00\x40"
_SUSTAIN_PEDAL, _ALL_OFF = 64, (120, 123)  # controllers
_SEQUENCE_OF_TRACKS = 2  # the format whose tracks follow one another
_FAMILIES = (
    "piano", "mallets", "organ", "guitar", "bass", "strings", "ensemble", "brass",
    "reed", "pipe", "lead", "pad", "effects", "folk", "percussion", "noises",
)  # fmt: skip
_FAMILY_SIZE = 8  # General MIDI's programs


def read_midi(data: bytes, name: str) -> Piece:
    form, division, tracks = parse_midi(data, name)
    reader = _MidiReader()
    tick = 0
    for track in tracks:
        tick = reader.read(track, tick if form == _SEQUENCE_OF_TRACKS else 0)
    return reader.piece(division)


class _MidiReader:
    def __init__(self) -> None:
        # By track and channel, and timed in the file's ticks.
        self._parts: defaultdict[tuple[int, int], list[Note]] = defaultdict(list)
        self._programs: dict[int, int] = {}  # the first of each channel
        self._beats: list[tuple[int, int]] = []  # tick, microseconds a beat
        self._meters: dict[int, Meter] = {}  # by tick
        self._names: list[str] = []
        self._ignored: Counter[str] = Counter()

    def read(self, track: list[MidiEvent], tick: int) -> int:
        """Take in a track that starts at `tick`, and return the tick of its end."""
        names = (data for _, status, data in track if status == META and data[0] == _TRACK_NAME)
        self._names.append(decode_text(next(names, b"")[1:]).strip("\0\n "))
        held: defaultdict[int, dict[int, deque[int]]] = defaultdict(dict)  # by channel and pitch
        for delay, status, data in track:
            tick += delay
            kind, channel = status & 0xF0, status & 0x0F
            if status == META and data[0] == _SET_TEMPO and any(data[1:4]):
                self._beats.append((tick, int.from_bytes(data[1:4])))
            elif status == META and data[0] == _TIME_SIGNATURE:
                if data[2:] and data[1] and data[2] < 6:
                    self._meters[tick] = Meter(data[1], 1 << data[2])
            elif kind == _NOTE_ON and data[1]:
                held[channel].setdefault(data[0], deque()).append(tick)
            elif kind in (_NOTE_ON, _NOTE_OFF):
                if starts := held[channel].get(data[0]):
                    self._add(starts.popleft(), tick, channel, data[0])
            elif kind == _CONTROL and data[0] in _ALL_OFF:
                self._end_all(held.pop(channel, {}), tick, channel)
            elif kind == _PROGRAM:
                self._programs.setdefault(channel, data[0])
            elif kind == _PITCH_BEND and data != _NO_BEND:
                self._ignored["pitch bend"] += 1
            elif kind == _CONTROL and data[0] == _SUSTAIN_PEDAL and data[1]:
                self._ignored["sustain pedal mark"] += 1
        for channel, keys in held.items():
            self._end_all(keys, tick, channel)
        return tick

    def piece(self, division: int) -> Piece:
        if division & 0x8000:  # SMPTE time: frames a second, negated, and ticks a frame
            frames = 256 - (division >> 8)
            tempo = TempoMap()
            beat = tempo.pace(0) * (29.97 if frames == 29 else frames) * (division & 0xFF)
        else:
            beat = division
            tempo = TempoMap(changes=[(tick / beat, micros / 1e6) for tick, micros in self._beats])
        parts = dict(enumerate(sorted(self._parts), 1))
        notes = (
            note._replace(start=note.start / beat, end=note.end / beat, voice=number)
            for number, part in parts.items()
            for note in self._parts[part]
        )
        # The first track's name is the piece's, unless that track is one of several parts.
        named_part = len(self._names) > 1 and any(track == 0 for track, _ in self._parts)
        title = self._names[0] if self._names and not named_part else ""
        remarks = [f"dropped {counted(number, what)}" for what, number in self._ignored.items()]
        pickup, meter, changes = _bars(
            sorted((at / beat, each) for at, each in self._meters.items())
        )
        return Piece(
            tempo.timed(notes),
            title,
            tempo=tempo,
            meter=meter,
            meter_changes=changes,
            pickup=pickup,
            part_names={number: self._name(*part) for number, part in parts.items()},
            remarks=remarks,
        )

    def _name(self, track: int, channel: int) -> str:
        """Where the track's name does not tell one part from another, its instrument does."""
        shares = any((track, other) in self._parts for other in range(16) if other != channel)
        if self._names[track] and not shares:
            return self._names[track]
        family = _FAMILIES[self._programs.get(channel, 0) // _FAMILY_SIZE]
        name = self._names[track] if self._names[1:] else ""
        return f"{name} {'drums' if channel == DRUM_CHANNEL else family}".strip()

    def _end_all(self, held: dict[int, deque[int]], end: int, channel: int) -> None:
        for pitch, starts in held.items():
            for start in starts:
                self._add(start, end, channel, pitch)

    def _add(self, start: int, end: int, channel: int, pitch: int) -> None:
        waveform = NOISE if channel == DRUM_CHANNEL else PULSE
        self._parts[len(self._names) - 1, channel].append(Note(start, end, pitch, 0, waveform))


def _bars(meters: list[tuple[float, Meter]]) -> tuple[float, Meter, list[tuple[float, Meter]]]:
    """The upbeat, the first meter and the changes. MIDI's upbeat is a bar with a short meter."""
    (_, first), *changes = meters or [(0, COMMON_TIME)]
    if changes and changes[0][0] == first.beats < changes[0][1].beats:
        return first.beats, changes[0][1], changes[1:]
    return 0, first, changes
