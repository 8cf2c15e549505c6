"""The files that music can be written to, other than audio. The suffix picks the format."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from c128basic.errors import InputError
from c128basic.music.style import Style

if TYPE_CHECKING:
    from c128basic.music.score import Note, Piece

AUDIO_SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")
_MUSICXML_SUFFIXES = (".musicxml", ".mxl", ".xml")
PRINTED_SUFFIXES = (".abc", *_MUSICXML_SUFFIXES)
SHEET_SUFFIXES = (".mid", ".midi", *PRINTED_SUFFIXES)
NEED_A_TITLE = (".sid", *PRINTED_SUFFIXES)
SUFFIXES = (*AUDIO_SUFFIXES, ".sid", *SHEET_SUFFIXES, ".png")
_MOST_PRINTED_BEATS = 60_000  # an hour at the fastest --bpm


def check_target(path: Path) -> None:
    """Refuse a file that cannot be written, before any time is spent on its music."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"{path}: the name must end in .wav, .flac, .ogg, .mp3, .sid, .mid, .abc, .musicxml, "
            ".mxl or .png, which picks the format"
        )
    if path.suffix.lower() in _MUSICXML_SUFFIXES:
        from c128basic.music.musicxml.library import need_music21

        need_music21(str(path))


def sheet_bytes(piece: "Piece", path: Path, style: Style) -> bytes:
    """MIDI, ABC or MusicXML."""
    from dataclasses import replace

    notes = _heard(piece.notes, style)
    piece = replace(piece, notes=notes, title=style.title, author=style.author)
    suffix = path.suffix.lower()
    beats = piece.tempo.beat(max((note.end for note in notes), default=0))
    if suffix in PRINTED_SUFFIXES and beats > _MOST_PRINTED_BEATS:
        raise InputError(f"{path}: sheet music takes at most {_MOST_PRINTED_BEATS:,} quarter notes")
    if suffix == ".abc":
        from c128basic.music.abc.writer import abc_text

        return abc_text(piece).encode()
    if suffix in _MUSICXML_SUFFIXES:
        from c128basic.music.musicxml.container import packed
        from c128basic.music.musicxml.writer import musicxml_bytes

        return packed(musicxml_bytes(piece)) if suffix == ".mxl" else musicxml_bytes(piece)
    from c128basic.music.midi.writer import midi_bytes

    return midi_bytes(piece)


def roll_bytes(notes: Sequence["Note"], style: Style) -> bytes:
    from c128basic.music.piano_roll import piano_roll
    from c128basic.png import encode_png

    return encode_png(piano_roll(_heard(notes, style)))


def _heard(notes: Sequence["Note"], style: Style) -> list["Note"]:
    return [note for note in notes if style.voice in (None, note.voice)]
