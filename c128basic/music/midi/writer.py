"""A piece as a standard MIDI file, with a track and a channel for each voice that plays."""

import io
from collections.abc import Iterable, Iterator

import mido

from c128basic.music.score import MIDI_PROGRAMS, Meter, Note, Piece, TempoMap
from c128basic.music.sheet.words import one_line

_TICKS_PER_BEAT = 480
_SLOWEST_BEAT = 0xFFFFFF  # microseconds

_Timed = tuple[float, "mido.Message | mido.MetaMessage"]  # with its beat


def midi_bytes(piece: Piece) -> bytes:
    """A piece with a title starts with a track that only names it and gives the tempo."""
    file = mido.MidiFile(type=1, ticks_per_beat=_TICKS_PER_BEAT, charset="utf-8")
    for_all = list(_conducting(piece))
    if piece.title:
        _add_track(file, one_line(piece.title), for_all)
        for_all = []
    for voice in sorted({note.voice for note in piece.notes}) or [1]:
        notes = [note for note in piece.notes if note.voice == voice]
        _add_track(file, f"Voice {voice}", [*for_all, *_playing(notes, piece.tempo)])
        for_all = []
    data = io.BytesIO()
    file.save(file=data)
    return data.getvalue()


def _add_track(file: mido.MidiFile, name: str, messages: Iterable[_Timed]) -> None:
    track, before = file.add_track(name), 0
    ticked = [(round(beat * _TICKS_PER_BEAT), message) for beat, message in messages]
    for tick, message in sorted(ticked, key=lambda each: each[0]):
        message.time, before = tick - before, tick
        track.append(message)


def _conducting(piece: Piece) -> Iterator[_Timed]:
    if piece.author:
        yield 0, mido.MetaMessage("copyright", text=one_line(piece.author))
    upbeat = [(0.0, Meter.lasting(piece.pickup))] if piece.pickup else []
    for beat, (count, value) in (*upbeat, (piece.pickup, piece.meter), *piece.meter_changes):
        if value.bit_count() == 1 and count < 256:
            yield beat, mido.MetaMessage("time_signature", numerator=count, denominator=value)
    for beat, pace in piece.tempo.changes:
        yield beat, mido.MetaMessage("set_tempo", tempo=min(round(pace * 1e6), _SLOWEST_BEAT))


def _playing(notes: list[Note], tempo: TempoMap) -> Iterator[_Timed]:
    waveform = None
    for note in sorted(notes):
        start, channel = tempo.beat(note.start), note.voice - 1
        if note.waveform != waveform:
            waveform = note.waveform
            program = MIDI_PROGRAMS[waveform]
            yield start, mido.Message("program_change", channel=channel, program=program)
        velocity = max(1, note.volume * 7)  # 0 would mean "note off"
        yield start, mido.Message("note_on", channel=channel, note=note.pitch, velocity=velocity)
        yield tempo.beat(note.end), mido.Message("note_off", channel=channel, note=note.pitch)
