"""A piece as MusicXML, with a part for each voice."""

# Much of music21 has no types.
# mypy: allow-untyped-calls

import warnings

from music21 import clef, duration, instrument, key, metadata, note, stream, tempo, tie
from music21.meter.base import TimeSignature
from music21.musicxml.m21ToXml import GeneralObjectExporter

from c128basic.music.score import MIDI_PROGRAMS, Piece
from c128basic.music.sheet.bars import PrintedNote, Staff, Triplet, staves
from c128basic.music.sheet.keys import likeliest_key, spelt
from c128basic.music.sheet.words import one_line

_ACCIDENTALS = {-2: "--", -1: "-", 0: "", 1: "#", 2: "##"}


def musicxml_bytes(piece: Piece) -> bytes:
    score = stream.Score()
    score.metadata = metadata.Metadata(title=one_line(piece.title) or "Untitled")
    score.metadata.composer = one_line(piece.author) or " "  # else music21 names itself
    sharps = likeliest_key(piece.notes)
    for staff in staves(piece):
        score.insert(0, _part(staff, piece, sharps))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return GeneralObjectExporter(score).parse()


def _part(staff: Staff, piece: Piece, sharps: int) -> stream.Part:
    part = stream.Part()
    part.partName = f"Voice {staff.voice}"
    part.insert(0, _instrument(staff))
    is_held, last_meter = False, None
    for number, (meter, symbols) in enumerate(staff.bars, 0 if piece.pickup else 1):
        measure = stream.Measure(number=number)
        if last_meter is None:
            measure.clef = clef.BassClef() if staff.is_low else clef.TrebleClef()
            measure.keySignature = key.KeySignature(sharps)
        if meter != last_meter:
            measure.timeSignature = TimeSignature(f"{meter.upper}/{meter.lower}")
            last_meter = meter
        for symbol in symbols:
            if symbol.bpm:
                measure.append(tempo.MetronomeMark(number=symbol.bpm, referent=1.0))
            written = _note(symbol, sharps, is_held)
            if symbol.triplet:
                written.duration.appendTuplet(_tuplet(symbol.triplet))
            measure.append(written)
            is_held = symbol.is_tied
        if number == 0:
            measure.paddingLeft = max(0.0, meter.beats - measure.highestTime)
        part.append(measure)
    return part


def _instrument(staff: Staff) -> instrument.Instrument:
    """What an editor plays the staff with. Without names, music21 would make up random ones."""
    sound = instrument.Instrument(f"Voice {staff.voice}")
    sound.partId, sound.instrumentId = f"P{staff.voice}", f"I{staff.voice}"
    sound.midiChannel, sound.midiProgram = staff.voice - 1, MIDI_PROGRAMS[staff.waveform]
    return sound


def _tuplet(triplet: Triplet) -> duration.Tuplet:
    tuplet = duration.Tuplet(3, 2)
    tuplet.setDurationType(float(triplet.third))
    tuplet.type = (
        "start" if triplet.place == 0 else "stop" if triplet.place == triplet.size - 1 else None
    )
    return tuplet


def _note(symbol: PrintedNote, sharps: int, is_held: bool) -> note.GeneralNote:
    if symbol.pitch is None:
        return note.Rest(quarterLength=symbol.beats)
    letter, shift, octave = spelt(symbol.pitch, sharps)
    written = note.Note(f"{letter}{_ACCIDENTALS[shift]}", quarterLength=symbol.beats)
    written.octave = max(octave, 0)
    if is_held or symbol.is_tied:
        written.tie = tie.Tie("start" if not is_held else "continue" if symbol.is_tied else "stop")
    return written
