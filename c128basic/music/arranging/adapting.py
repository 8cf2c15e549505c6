"""Gives a piece the tracks, the key and the speed that the user chose."""

from dataclasses import replace

from c128basic.errors import InputError
from c128basic.music.arranging.choices import Choices
from c128basic.music.score import Note, Piece, TempoMap

_MOST_LISTED = 20


def as_chosen(piece: Piece, choices: Choices, name: str) -> Piece:
    if choices.tracks:
        parts = dict.fromkeys(_part(piece, track, name) for track in choices.tracks)
        order = {part: number for number, part in enumerate(parts, 1)}
        piece = replace(
            piece,
            notes=[n._replace(voice=order[n.voice]) for n in piece.notes if n.voice in order],
            part_names={number: piece.part_names.get(part, "") for part, number in order.items()},
        )
    if choices.transpose:

        def moved(notes: list[Note]) -> list[Note]:
            return [
                n if n.is_drum else n._replace(pitch=n.pitch + choices.transpose) for n in notes
            ]

        piece = replace(piece, notes=moved(piece.notes), harmony=moved(piece.harmony))
    if choices.bpm:
        opening = piece.tempo.pace(piece.tempo.beat(piece.notes[0].start))
        piece = _stretched(piece, 60 / choices.bpm / opening)
    return piece


def _stretched(piece: Piece, factor: float) -> Piece:
    def slower(notes: list[Note]) -> list[Note]:
        return [n._replace(start=n.start * factor, end=n.end * factor) for n in notes]

    tempo = TempoMap(changes=[(beat, pace * factor) for beat, pace in piece.tempo.changes])
    return replace(piece, notes=slower(piece.notes), harmony=slower(piece.harmony), tempo=tempo)


def list_tracks(piece: Piece) -> str:
    tracks = [f"{part} {name}".strip() for part, name in _tracks(piece).items()]
    return ", ".join(tracks[:_MOST_LISTED]) + (", ..." if tracks[_MOST_LISTED:] else "")


def _tracks(piece: Piece) -> dict[int, str]:
    drums = {note.voice: note.is_drum for note in piece.notes}
    names = {part: piece.part_names.get(part, "") for part in sorted(drums)}
    return {
        part: f"{name} drums".strip() if drums[part] and "drum" not in name.lower() else name
        for part, name in names.items()
    }


def _part(piece: Piece, wanted: str, name: str) -> int:
    tracks = {part: title.casefold() for part, title in _tracks(piece).items()}
    words = wanted.casefold()
    found = (
        [part for part in tracks if str(part) == words]
        or [part for part, title in tracks.items() if title == words]
        or [part for part, title in tracks.items() if words in title and not words.isdecimal()]
    )
    if len(found) != 1:
        problem = f"'{wanted}' fits several tracks" if found else f"no track '{wanted}'"
        raise InputError(f"{name}: {problem}; there are: {list_tracks(piece)}")
    return found[0]
