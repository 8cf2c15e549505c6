"""Reads a standard MIDI file. A part is one channel of one track."""

import io
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator

import mido

from c128basic.errors import InputError
from c128basic.music.score import Note, Piece, TempoMap, counted

_HEADER, _TRACK = b"MThd", b"MTrk"
_CHUNK_HEAD = 8  # a name and a length
_HEADER_SIZE = 14
_DRUM_CHANNEL = 9
_SUSTAIN_PEDAL = 64
_DEFAULT_BEAT = 500_000  # microseconds
_SEQUENCE_OF_TRACKS = 2  # the format whose tracks follow one another
_LEAD_NAMES = r"(?i)melod|vocal|sopran"


def read_midi(data: bytes, name: str) -> Piece:
    start = data.find(_HEADER, 0, 256)  # RIFF and MacBinary put a wrapper in front
    if start < 0:
        raise InputError(f"{name}: byte 0: not a MIDI file, which starts with MThd")
    header = data[start : start + _HEADER_SIZE]
    if len(header) < _HEADER_SIZE:
        raise InputError(f"{name}: byte {len(data)}: the file ends inside its header")
    form, count, division = (int.from_bytes(header[at : at + 2]) for at in (8, 10, 12))
    if not division & (0xFF if division & 0x8000 else 0x7FFF):
        raise InputError(f"{name}: byte {start + 12}: the header gives time no unit")

    reader = _Reader()
    tick = 0
    for track in _tracks(data, start, count, name):
        tick = reader.read(track, tick if form == _SEQUENCE_OF_TRACKS else 0)
    return reader.piece(division)


def _tracks(data: bytes, at: int, count: int, name: str) -> Iterator[mido.MidiTrack]:
    """Walks the chunks here, since mido stops at foreign ones and cannot say where it failed."""
    number = 1
    while number <= count:
        kind, size = data[at : at + 4], int.from_bytes(data[at + 4 : at + _CHUNK_HEAD])
        end = at + _CHUNK_HEAD + size
        if len(kind) == 4 and not kind.isalnum():
            raise InputError(f"{name}: byte {at}: track {number} should start here, with MTrk")
        if end > len(data):
            raise InputError(
                f"{name}: byte {len(data)}: the file is cut off in track {number} of {count}"
            )
        if kind == _TRACK:
            yield _parse_track(data[at:end], name, number, at)
            number += 1
        at = end


def _parse_track(chunk: bytes, name: str, number: int, offset: int) -> mido.MidiTrack:
    file = io.BytesIO(_HEADER + bytes([0, 0, 0, 6, 0, 0, 0, 1, 0, 1]) + chunk)
    while True:
        try:
            return mido.MidiFile(file=file).tracks[0]
        except mido.KeySignatureError:
            # Sequencers do write impossible keys, and no note depends on one: make it C major.
            file.getbuffer()[file.tell() - 2 : file.tell()] = b"\0\0"
            file.seek(0)
        except (EOFError, OSError, ValueError, LookupError) as error:
            cause = (
                str(error) if isinstance(error, OSError | ValueError) else "an event is cut short"
            )
            at = offset + file.tell() - _HEADER_SIZE - 1
            raise InputError(f"{name}: byte {at}: track {number} is damaged: {cause}") from None


class _Reader:
    def __init__(self) -> None:
        self._notes: list[Note] = []  # timed in the file's ticks
        self._beats: list[tuple[int, int]] = []  # tick, microseconds a beat
        self._parts: dict[tuple[int, int], int] = {}
        self._names: list[str] = []
        self._ignored: Counter[str] = Counter()

    def read(self, track: mido.MidiTrack, tick: int) -> int:
        """Take in a track that starts at `tick`, and return the tick of its end."""
        self._names.append(track.name.strip("\0 "))
        held: defaultdict[tuple[int, int], deque[int]] = defaultdict(deque)
        for message in track:
            tick += message.time
            if message.type == "set_tempo" and message.tempo:
                self._beats.append((tick, message.tempo))
            elif message.type == "note_on" and message.velocity:
                held[message.channel, message.note].append(tick)
            elif message.type in ("note_on", "note_off"):
                if starts := held[message.channel, message.note]:
                    self._add(starts.popleft(), tick, message.channel, message.note)
            elif message.type == "pitchwheel" and message.pitch:
                self._ignored["pitch bend"] += 1
            elif message.is_cc(_SUSTAIN_PEDAL) and message.value:
                self._ignored["sustain pedal mark"] += 1
        for (channel, pitch), starts in held.items():
            for start in starts:
                self._add(start, tick, channel, pitch)
        return tick

    def piece(self, division: int) -> Piece:
        if division & 0x8000:  # SMPTE time: frames a second, negated, and ticks a frame
            frames = 256 - (division >> 8)
            tempo = TempoMap(1 / (29.97 if frames == 29 else frames) / (division & 0xFF), [])
        else:
            unit = 1e-6 / division
            tempo = TempoMap(_DEFAULT_BEAT * unit, [(at, beat * unit) for at, beat in self._beats])
        notes = [
            note._replace(start=tempo.seconds(note.start), end=tempo.seconds(note.end))
            for note in self._notes
        ]
        leads = [
            part
            for (track, _), part in self._parts.items()
            if re.search(_LEAD_NAMES, self._names[track])
        ]
        # The first track's name is the piece's, unless that track is one of several parts.
        named_part = len(self._names) > 1 and any(track == 0 for track, _ in self._parts)
        title = self._names[0] if self._names and not named_part else ""
        remarks = [f"dropped {counted(number, what)}" for what, number in self._ignored.items()]
        return Piece(title, sorted(notes), remarks, leads[0] if leads else None)

    def _add(self, start: int, end: int, channel: int, pitch: int) -> None:
        if channel == _DRUM_CHANNEL:
            self._ignored["drum note"] += 1
        else:
            part = self._parts.setdefault((len(self._names) - 1, channel), len(self._parts) + 1)
            self._notes.append(Note(start, end, pitch, part))
