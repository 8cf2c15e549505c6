"""Any music, be it a tune file, ABC, MIDI or MusicXML, as a tune, a program or a song.

The readers and the arranger are imported late, as playing a PLAY string needs none of them.
"""

import re
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, NamedTuple

from c128basic.errors import InputError
from c128basic.listing.decoding import decode_text, is_text
from c128basic.music.arranging.choices import NO_CHOICES, Choices
from c128basic.music.formats import LARGEST_MEGABYTES, TOO_LARGE, ScoreFormat, score_format
from c128basic.music.musicxml.library import need_music21
from c128basic.music.tunes.reader import read_tune_text
from c128basic.music.tunes.tune import Tune

if TYPE_CHECKING:
    from c128basic.music.score import Piece

# What sequencers and score editors put where the user gave no title.
_NO_TITLE = (
    r"(?i)(title|untitled( score)?|unnamed|no ?name|new (song|score|tune)|tune|score|song"
    r"|(track|sequence|seq|staff|midi|part)|(tempo|control|conductor)( track)?)[\s\d_-]*"
    r"|music21 .*|.*\.(mxl|(music)?xml|midi?|mus|sib|mscz)"
)
_NOT_MUSIC = (
    ((b"PK\3\4", b"\x1f\x8b"), "an archive or an editor's own file; unpack it, or export MusicXML"),
    ((b"PSID\0", b"RSID\0"), "a .sid file, which holds no notes; a SID player plays it"),
    ((b"RIFF", b"fLaC", b"OggS", b"ID3"), "recorded sound, which holds no notes"),
)


class Melody(NamedTuple):
    title: str | None  # None if neither the music nor its file has a real name
    tune: str
    tempo: int
    remarks: list[str]


def read_music_file(path: Path) -> bytes:
    """Of a file that is too large, only enough to tell so."""
    with path.open("rb") as file:
        return file.read(TOO_LARGE)


def read_tune(
    data: bytes,
    name: str,
    choices: Choices = NO_CHOICES,
    video: str = "ntsc",
    tempo: int | None = None,
) -> Tune:
    """`name` is the file's. `choices` are for a score, and `tempo` for a tune file."""
    if not (piece := _read_score(data, name, choices)):
        return _read_tune_file(data, name, choices, tempo)
    from c128basic.music.arranging.compiling import as_tune

    if tempo is not None:
        raise InputError(f"{name}: a score's TEMPO is chosen to fit it; --bpm sets its speed")
    return as_tune(piece, choices, video)


def import_program(
    data: bytes, name: str, choices: Choices = NO_CHOICES, video: str = "ntsc"
) -> tuple[str, list[str]]:
    """A listing in capitals that plays the music, and messages that each name the file."""
    from c128basic.listing.program import PROGRAM_ROOM
    from c128basic.music.arranging.compiling import as_program
    from c128basic.music.tunes.program import count_notes, listing

    if piece := _read_score(data, name, choices):
        text, remarks = as_program(piece, choices, video, PurePath(name).stem)
        return text, [f"{name}: {remark}" for remark in remarks]
    tune = _read_tune_file(data, name, choices)
    # Each note takes a byte at least, so a huge tune need not be spelt out to be refused.
    strings = (each for each in tune.statements if isinstance(each, bytes))
    text, left_out = "", count_notes(b"".join(strings).decode()) - PROGRAM_ROOM
    if left_out <= 0:
        text, left_out = listing(tune, PurePath(name).stem)
    if left_out:
        raise InputError(f"{name}: too long for a C128's memory, by about {left_out} notes")
    return text, list(tune.warnings)


def import_melody(path: Path, choices: Choices = NO_CHOICES) -> Melody:
    """The music as a song, or as much of its melody as a song holds."""
    from c128basic.music.arranging.melody import as_string, tune_as_string
    from c128basic.music.songs.data_lines import LONGEST_TITLE
    from c128basic.music.tunes.program import plain_title

    data, name = read_music_file(path), str(path)
    if piece := _read_score(data, name, choices):
        if all(note.is_drum for note in piece.notes):
            raise InputError(f"{name}: there are only drums, and a song needs a melody")
        title, song = piece.title, as_string(piece)
    else:
        tune = _read_tune_file(data, name, choices)
        text, tempo, remarks = tune_as_string(tune, name)
        warnings = [_as_remark(warning, name) for warning in tune.warnings]
        title, song = tune.title, (text, tempo, warnings + remarks)
    stem = "" if re.fullmatch(_NO_TITLE, path.stem) else path.stem
    title = plain_title(title) or plain_title(stem)
    return Melody(title[:LONGEST_TITLE].strip() or None, *song)


def _as_remark(warning: str, name: str) -> str:
    """One line without the file's name, which whoever shows a remark puts before it."""
    first_line = warning.removeprefix(f"{name}:").strip().partition("\n")[0]
    return re.sub(r"^(\d+):(\d+)", r"line \1, column \2", first_line)


def _read_score(data: bytes, name: str, choices: Choices) -> "Piece | None":
    """None if the file is not a score."""
    if len(data) >= TOO_LARGE:
        raise InputError(f"{name}: too large for music: the limit is {LARGEST_MEGABYTES} MB")
    form = score_format(data, name)
    if form is None:
        return None
    from dataclasses import replace

    from c128basic.music.arranging.adapting import as_chosen
    from c128basic.music.written.route import Route

    route = Route(takes_repeats=not choices.no_repeats, takes_jumps=not choices.no_jumps)
    if form is ScoreFormat.ABC:
        from c128basic.music.abc.reader import read_abc

        piece = read_abc(decode_text(data), name, choices.tune, route)
    elif choices.tune is not None:
        raise InputError(f"{name}: this file holds one piece; --tune is for ABC files")
    elif form is ScoreFormat.MIDI:
        from c128basic.music.midi.reader import read_midi

        if not all(route):
            raise InputError(f"{name}: a MIDI file has no repeats or jumps to leave out")
        piece = read_midi(data, name)
    else:
        need_music21(name)
        from c128basic.music.musicxml.reader import read_musicxml

        piece = read_musicxml(data, name, route)
    if not piece.notes:
        raise InputError(f"{name}: no notes to play")
    if re.fullmatch(_NO_TITLE, piece.title):
        piece = replace(piece, title="")
    return as_chosen(piece, choices, name)


def _read_tune_file(data: bytes, name: str, choices: Choices, tempo: int | None = None) -> Tune:
    if data.strip(b"\0\x1a") and not is_text(data):
        for marks, advice in _NOT_MUSIC:
            if data.startswith(marks):
                raise InputError(f"{name}: this is {advice}")
        raise InputError(
            f"{name}: this is not a text file; `c128basic run` takes programs and disk images"
        )
    if option := choices.first_option():
        raise InputError(f"{name}: {option} is for ABC, MIDI and MusicXML, and not for a tune file")
    return read_tune_text(decode_text(data), name, tempo)
