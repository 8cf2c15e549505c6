"""D.C. and D.S. They are followed in time, for all voices, since often only one has the signs."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence

from c128basic.music.written.events import ScoreMark, Sign

# For a decoration, or a text in quotes.
_SPELLINGS = (
    (Sign.DA_CAPO, r"(?<![a-z.])(D\. ?C|(?-i:DC))\b|da ?capo"),
    (Sign.DAL_SEGNO, r"(?<![a-z.])(D\. ?S|(?-i:DS))\b|dal ?segno"),
    (Sign.SEGNO, r"^[\W_]*segno\W*$|^\W*(?-i:S)\W*$"),
    (Sign.CODA, r"^[\W_]*(to |da)?coda\W*$|^(?-i:O)$"),
    (Sign.FINE, r"^[\W_]*fine\W*$"),
)

Passes = Mapping[ScoreMark, list[float]]  # the beats at which the repeats lead past each mark
Span = tuple[float, float]  # from one beat to another


def sign_of(text: str) -> Sign | None:
    return next((sign for sign, words in _SPELLINGS if re.search(words, text, re.I)), None)


def has_lost_jump(passes: Passes) -> bool:
    """Whether a D.S. has no sign to go back to."""
    jumps = _last_passes(passes, Sign.DAL_SEGNO)
    return bool(jumps) and jumps[0] <= _segno(passes)


def jumps(passes: Passes) -> Iterator[tuple[float, Span]]:
    """The beat of each jump, and what it goes back for: as far as Fine or the coda sign."""
    targets = dict.fromkeys(_last_passes(passes, Sign.DA_CAPO), 0.0)
    targets |= dict.fromkeys(_last_passes(passes, Sign.DAL_SEGNO), _segno(passes))
    stops = _last_passes(passes, Sign.FINE) + _last_passes(passes, Sign.CODA)
    stops = stops or _last_passes(passes, Sign.FERMATA)
    for jump, target in sorted(targets.items()):
        if target < jump:
            yield jump, (target, next((stop for stop in stops if target < stop < jump), jump))


def without(span: Span, turns: Sequence[Span]) -> Iterator[Span]:
    """What is left of a span when some turns of repeats are skipped. They come in order."""
    start, end = span
    for first, last in turns:
        if first <= start < last <= end:  # a segno within the passage is passed again
            start += last - first
        elif start < first and last <= end:
            yield start, first
            start = last
    yield start, end


def _last_passes(passes: Passes, sign: Sign) -> list[float]:
    return sorted(times[-1] for mark, times in passes.items() if mark.sign is sign)


def _segno(passes: Passes) -> float:
    return min((at[0] for mark, at in passes.items() if mark.sign is Sign.SEGNO), default=math.inf)
