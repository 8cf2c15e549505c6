"""A score as a tune, for the speakers or for a program."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from c128basic.music.arranging.choices import Choices
from c128basic.music.arranging.lengths import Thrift
from c128basic.music.arranging.plan import Plan, plan
from c128basic.music.arranging.spelling import spell
from c128basic.music.arranging.voices import Strand, three_voices
from c128basic.music.score import Piece, counted
from c128basic.music.tunes.program import listing
from c128basic.music.tunes.tune import Setting, Tune, TuneStatement

# More notes could not fit a program, and a damaged file can hold days of silence.
_MOST_NOTES, _MOST_SECONDS = 20_000, 3600

# A program that does not fit the memory is planned again, with fewer POKEs.
_EXACT = Thrift(slack=0, poke_cost=6)
_THRIFTS = (_EXACT, Thrift(slack=0.15, poke_cost=15), Thrift(slack=0.5, poke_cost=60))

# ENVELOPE's attack, decay, sustain, release, waveform and width. Each holds a note for as long
# as it is written, and then stops quickly: a pulse, a triangle and a sawtooth.
_ENVELOPES = {1: (0, 9, 9, 3, 2, 1536), 2: (0, 9, 11, 3, 0), 3: (0, 9, 7, 3, 1)}
_DRUM_ENVELOPE = (0, 6, 0, 6, 3)


def as_tune(piece: Piece, choices: Choices, video: str) -> Tune:
    piece, strands = _arranged(piece, choices)
    return _tune(piece, strands, choices, plan(strands, video, _EXACT), is_program=False)


def as_program(piece: Piece, choices: Choices, video: str, name: str) -> tuple[str, list[str]]:
    """A listing in capitals, and remarks on what was changed. `name` stands in for a title."""
    piece, strands = _arranged(piece, choices)
    for thrift in _THRIFTS:
        tune = _tune(piece, strands, choices, plan(strands, video, thrift), is_program=True)
        text, left_out = listing(tune, name)
        if not left_out:
            break
    remarks = list(tune.remarks)
    if thrift is not _EXACT:
        remarks.append("exact lengths would not fit a C128's memory")
    if left_out:
        total = len(piece.notes)
        remarks.append(f"dropped the last {left_out} of {total} notes: the program is full")
    return text, remarks


def rounding_remarks(planned: Plan, cause: str) -> list[str]:
    remarks = [
        f"rounded to ticks at TEMPO {planned.tempo}: "
        f"no note moved by more than {planned.largest_move * 1000:.0f} ms"
    ]
    for verb, misses in (
        ("shortened", [miss for miss in planned.misses if miss > 0]),
        ("lengthened", [-miss for miss in planned.misses if miss < 0]),
    ):
        if misses:
            what = counted(len(misses), "note")
            remarks.append(f"{verb} {what} by up to {max(misses):.2f} s: {cause}")
    return remarks


def beginning(strands: list[Strand], notes: int) -> list[Strand]:
    """So many notes at most, and no more than an hour."""
    starts = sorted(note.start for strand in strands for note in strand)
    last_start, end = starts[:notes][-1], starts[0] + _MOST_SECONDS
    cut = [
        [n._replace(end=min(n.end, end)) for n in strand if n.start <= last_start and n.start < end]
        for strand in strands
    ]
    return [strand for strand in cut if strand]


def _arranged(piece: Piece, choices: Choices) -> tuple[Piece, list[Strand]]:
    whole, remarks = three_voices(piece, choices.chords)
    strands = beginning(whole, _MOST_NOTES)
    notes = sorted(note for strand in strands for note in strand)
    if strands != whole:
        kept = f"{len(notes)} of {counted(sum(map(len, whole)), 'note')}"
        remarks.append(f"kept the first {kept}: an import ends at {_MOST_NOTES:,} notes or an hour")
    return replace(piece, notes=notes, remarks=piece.remarks + remarks), strands


def _tune(
    piece: Piece, strands: list[Strand], choices: Choices, planned: Plan, is_program: bool
) -> Tune:
    statements = list(_instruments(strands, choices.instruments))
    if is_program:
        # A program may start at any moment. An M that waits for a rest ends just after a tick,
        # so the whole first chord starts before the next one.
        statements.append(f"{planned.lead_in}R".encode())
    statements += spell(planned, opening="M" * is_program)
    remarks = piece.remarks + rounding_remarks(planned, "PLAY has no such length at this TEMPO")
    return Tune(statements, planned.tempo, piece.title, piece.author, piece, remarks=remarks)


def _instruments(strands: list[Strand], chosen: Sequence[int | None]) -> Iterator[TuneStatement]:
    """A voice without a chosen instrument gets an envelope of its own."""
    spare = (number for number in range(1, 10) if number not in chosen)
    switches = ""
    for first, *_ in strands:
        number = chosen[first.voice - 1] if first.voice <= len(chosen) else None
        if number is None:
            number = next(spare)
            envelope = _DRUM_ENVELOPE if first.is_drum else _ENVELOPES[first.voice]
            yield Setting("ENVELOPE", (number, *envelope))
        switches = f"V{first.voice}T{number}X0{switches}"
    yield f"U9{switches}{'' if strands[0][0].voice == 1 else 'V1'}".encode()
