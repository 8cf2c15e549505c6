"""Fits any number of parts and chords to PLAY's voices, which take one note each."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

from c128basic.music.score import VOICES, Note, Piece, counted

LOWEST_PITCH, HIGHEST_PITCH = 11, 95  # O0$C and O6B

# Notes that start this close are a chord. It is over a tick, so the notes of one voice never
# have to share one.
_CHORD_SECONDS = 0.025
# Players let go of a key a little after they strike the next.
_LEGATO_SECONDS = 0.06

Line = list[Note]  # in order, with no overlap


def three_voices(piece: Piece) -> tuple[list[Line], list[str]]:
    """Up to three lines, and remarks on what was lost."""
    parts = _parts(piece.notes)
    if len(parts) <= len(VOICES) and all(map(_is_line, parts.values())):
        lines = list(parts.values())
    else:
        lines = [line for line in _share_out(piece.notes) if line]
    remarks = []
    if lost := len(piece.notes) - sum(map(len, lines)):
        total = len(piece.notes)
        remarks.append(f"dropped {lost} of {total} notes, doubled or inner, to fit three voices")
    return _finished(lines, remarks)


def melody(piece: Piece) -> tuple[list[Line], list[str]]:
    """One line: the top of the part that is named as the melody, or else of the highest."""
    parts = _parts(piece.notes)
    busiest = max(len(list(_chords(part))) for part in parts.values())
    tops = {number: _top_line(part) for number, part in parts.items()}
    line = tops.get(piece.lead or 0) or max(
        (top for top in tops.values() if len(top) >= busiest / 5),
        key=lambda top: fmean(note.pitch for note in top),
        default=next(iter(tops.values())),
    )
    lost = len(piece.notes) - len(line)
    return _finished([line], [f"dropped {counted(lost, 'note')} of accompaniment"] if lost else [])


def _parts(notes: list[Note]) -> dict[int, list[Note]]:
    parts: dict[int, list[Note]] = {number: [] for number in sorted({n.voice for n in notes})}
    for note in notes:
        parts[note.voice].append(note)
    return parts


def _chords(notes: list[Note]) -> Iterator[list[Note]]:
    chord: list[Note] = []
    for note in notes:
        if chord and note.start - chord[0].start >= _CHORD_SECONDS:
            yield chord
            chord = []
        chord.append(note)
    if chord:
        yield chord


def _sounds_at(note: Note, seconds: float) -> bool:
    return note.end > seconds + _LEGATO_SECONDS


def _is_line(notes: list[Note]) -> bool:
    """Whether no two notes start together, and none lasts through the one after it."""
    return all(
        after.start - note.start >= _CHORD_SECONDS
        and not _sounds_at(note, (after.start + after.end) / 2)
        for note, after in pairwise(notes)
    )


def _top_line(notes: list[Note]) -> Line:
    line: Line = []
    for chord in _chords(notes):
        top = max(chord, key=lambda note: note.pitch)
        if not line or top.pitch >= line[-1].pitch or not _sounds_at(line[-1], top.start):
            line.append(top)
    return line


def _share_out(notes: list[Note]) -> list[Line]:
    """At each chord keep the top, the bass and the newest inner note; these may end held ones."""
    lines: list[Line] = [[] for _ in VOICES]
    for chord in _chords(notes):
        if len(chord) > len(VOICES):
            chord = list({note.pitch: note for note in sorted(chord, key=_end)}.values())
        held = [line[-1] for line in lines if line and _sounds_at(line[-1], chord[0].start)]
        kept = sorted(held + chord, key=lambda note: (-note.pitch, -note.start))
        if len(kept) > len(VOICES):
            inner = next((note for note in kept[1:-1] if note in chord), kept[1])
            kept = [kept[0], inner, kept[-1]]
        free = [line for line in lines if not line or not any(line[-1] is note for note in kept)]
        for place, note in enumerate(kept):
            if not any(note is old for old in held):
                home = lines[-1 if place and note is kept[-1] else place]
                line = min(free, key=lambda line: _distance(line, note, line is home))
                free = [other for other in free if other is not line]
                line.append(note)
    return lines


def _end(note: Note) -> float:
    return note.end


def _distance(line: Line, note: Note, in_order: bool) -> tuple[bool, bool, bool]:
    """How badly a note suits a line: it should have room, stay in its part, and cross no other."""
    crowded = bool(line) and note.start - line[-1].start < _CHORD_SECONDS
    return crowded, bool(line) and line[-1].voice != note.voice, not in_order


def _finished(lines: list[Line], remarks: list[str]) -> tuple[list[Line], list[str]]:
    """Numbers the lines, starts them at the first note, and keeps them in range and apart."""
    origin = min(line[0].start for line in lines)
    finished = []
    cut = 0
    for voice, line in zip(VOICES, lines, strict=False):
        pitches = _in_range([note.pitch for note in line], voice, remarks)
        limits = [note.start for note in line[1:]] + [line[-1].end]
        cut += sum(map(_sounds_at, line, limits))
        finished.append(
            [
                Note(note.start - origin, min(note.end, limit) - origin, pitch, voice)
                for note, limit, pitch in zip(line, limits, pitches, strict=True)
            ]
        )
    if cut:
        remarks.append(f"ended {counted(cut, 'held note')} early, to free a voice")
    return finished, remarks


def _in_range(pitches: list[int], voice: int, remarks: list[str]) -> list[int]:
    """A few strays move by octaves on their own. With many, the whole line keeps its shape."""

    def strays(shift: int) -> int:
        return sum(not LOWEST_PITCH <= pitch + shift <= HIGHEST_PITCH for pitch in pitches)

    shift = min((0, -12, 12, -24, 24, -36), key=strays) if strays(0) > len(pitches) / 4 else 0
    if shift:
        way = f"{'up' if shift > 0 else 'down'} {counted(abs(shift) // 12, 'octave')}"
        remarks.append(f"transposed voice {voice} {way}, into PLAY's range")
    if strays(shift):
        what = counted(strays(shift), "note")
        remarks.append(f"transposed {what} of voice {voice} by octaves, into PLAY's range")
    return [_folded(pitch + shift) for pitch in pitches]


def _folded(pitch: int) -> int:
    if pitch > HIGHEST_PITCH:
        return HIGHEST_PITCH - (HIGHEST_PITCH - pitch) % 12
    return pitch if pitch >= LOWEST_PITCH else LOWEST_PITCH + (pitch - LOWEST_PITCH) % 12
