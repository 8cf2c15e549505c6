"""A score's melody as the one PLAY string of a song."""

from c128basic.chips.sid.waveforms import PULSE
from c128basic.errors import InputError
from c128basic.music.arranging.compiling import beginning, rounding_remarks
from c128basic.music.arranging.lengths import Thrift
from c128basic.music.arranging.plan import Plan, plan
from c128basic.music.arranging.spelling import spell
from c128basic.music.arranging.voices import Strand, melody
from c128basic.music.score import Piece
from c128basic.music.songs.data_lines import LONGEST_TUNE
from c128basic.music.tunes.notes import tune_notes
from c128basic.music.tunes.program import count_notes
from c128basic.music.tunes.tune import Setting, Tune

_ONLY_LETTERS = Thrift(slack=0.1, poke_cost=None)
# A song cannot POKE lengths. Where that would cut notes short, a slightly different speed often
# lets the letters fit.
_STRETCHES = (1, 0.98, 1.02, 0.96, 1.04, 0.94, 1.06)
_NOTICEABLE_SECONDS = 0.1
_SONG_SECONDS = 600  # no more of a long tune is played to find its melody


def as_string(piece: Piece) -> tuple[str, int, list[str]]:
    """As much of the melody as a song holds, ending on a long note; its TEMPO; and remarks."""
    (whole,), remarks = melody(piece)
    (kept,) = beginning([whole], LONGEST_TUNE)
    stretch = _best_stretch(kept)
    while len(text := _text(planned := _plan(kept, stretch))) > LONGEST_TUNE:
        fitting = max(1, min(len(kept) - 1, count_notes(text[:LONGEST_TUNE])))
        last = max(
            range(fitting * 2 // 3, fitting),
            key=lambda at: (round(whole[at + 1].start - whole[at].start, 2), at),
        )
        kept = kept[: last + 1]
    if len(kept) < len(whole):
        remarks.append(
            f"kept the first {len(kept)} of {len(whole)} notes: "
            f"a song holds {LONGEST_TUNE} characters"
        )
    if stretch != 1:
        way = "slower" if stretch > 1 else "faster"
        remarks.append(f"plays {abs(stretch - 1):.0%} {way}, so that PLAY's lengths fit the notes")
    remarks += rounding_remarks(planned, "a song has only PLAY's ten lengths")
    return text, planned.tempo, piece.remarks + remarks


def tune_as_string(tune: Tune, name: str) -> tuple[str, int, list[str]]:
    """A tune that fits a song stays as it is. Of any other, the melody is taken."""
    strings, tempos, tempo = [], set(), tune.tempo
    for each in tune.statements:
        if isinstance(each, bytes):
            strings.append(_without_lost_signs(each))
            tempos |= {tempo} if count_notes(each.decode()) else set()
        elif each.keyword == "TEMPO":
            tempo = each.value
    settings = [each for each in tune.statements if isinstance(each, Setting)]
    others = sorted({setting.keyword for setting in settings} - {"TEMPO", "METER"})
    remarks = [f"dropped {' and '.join(others)}, which a song cannot hold"] if others else []
    text = b"".join(strings).decode().replace(" ", "").removesuffix("M")
    if not count_notes(text):
        raise InputError(f"{name}: no notes to play")
    if len(text) <= LONGEST_TUNE and len(tempos) == 1 and "FILTER" not in others:
        return text, tempos.pop(), remarks
    notes = [note._replace(waveform=PULSE) for note in tune_notes(tune, most_seconds=_SONG_SECONDS)]
    if not notes:
        raise InputError(f"{name}: no notes to play in the first {_SONG_SECONDS} seconds")
    return as_string(Piece(notes, remarks=remarks))


def _without_lost_signs(string: bytes) -> bytes:
    """A dot, sharp or flat after a string's last note must not reach the next string."""
    end = max(map(string.rfind, b"ABCDEFGR")) + 1
    return string[:end] + string[end:].translate(None, b".#$")


def _best_stretch(strand: Strand) -> float:
    losses = {}
    for stretch in _STRETCHES:
        misses = _plan(strand, stretch).misses
        losses[stretch] = round(
            sum(abs(each) for each in misses if abs(each) > _NOTICEABLE_SECONDS)
        )
        if not any(abs(each) > _NOTICEABLE_SECONDS for each in misses):
            return stretch
    return min(losses, key=losses.__getitem__)


def _plan(strand: Strand, stretch: float) -> Plan:
    notes = [n._replace(start=n.start * stretch, end=n.end * stretch) for n in strand]
    return plan([notes], "ntsc", _ONLY_LETTERS)


def _text(planned: Plan) -> str:
    return b"".join(each for each in spell(planned) if isinstance(each, bytes)).decode()
