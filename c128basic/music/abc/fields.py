"""The values of ABC's fields: key, meter, unit length, tempo and order of parts (standard 2.1).

Each function raises ValueError with the cause; the reader adds the place.
"""

import re
import unicodedata
from fractions import Fraction

from c128basic.music.score import Meter
from c128basic.music.sheet.keys import FIFTHS, signature
from c128basic.music.written.events import Harmony, harmony
from c128basic.play.notation import SEMITONES

ACCIDENTALS = {"^^": 2, "^": 1, "=": 0, "_": -1, "__": -2}

# Sharps that a mode has more than the major key on the same note.
_MODES = {
    "lyd": 1, "maj": 0, "ion": 0, "mix": -1, "dor": -2,
    "min": -3, "m": -3, "aeo": -3, "phr": -4, "loc": -5,
}  # fmt: skip
_MODE_NAMES = "|".join(mode for mode in _MODES if mode != "m")
# Such as middle=d. The key Dmix=c, which has a natural sign, is not one.
_SETTING = rf'(?!^[A-G])(?<!#)\b(?!(?:{_MODE_NAMES})[a-z]*=)[\w-]{{2,}}=("[^"]*"|\S*)'
_CLEF = r"(treble|alto|tenor|bass|baritone|mezzo|soprano|perc|none)\d?([+-]8)?"
_ACCENTS = {"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", '"': "\u0308"}
_MOST_PARTS = 1000
# Quarter notes a minute, as abc2midi plays them.
_NAMED_TEMPOS = {
    "largo": 56, "adagio": 59, "lento": 62, "larghetto": 66, "adagietto": 76, "andante": 88,
    "andantino": 96, "moderato": 104, "allegretto": 112, "allegro": 120, "vivace": 168,
    "vivo": 180, "presto": 192, "prestissimo": 240,
}  # fmt: skip

_CHORD_SYMBOL = re.compile(
    r"(?P<root>[A-G])(?P<sign>[#b♯♭]?)(?P<kind>(?:maj|min|dim|aug|sus|add|[mMda+°ø#b\d-]){0,9})"
    r"(?:/(?P<bass>[A-Ga-g])(?P<bass_sign>[#b♯♭+-]?))?"
)
_SIGNS = {"": 0, "#": 1, "♯": 1, "+": 1, "b": -1, "♭": -1, "-": -1}
# The semitones from the root to the note that tells a chord's kind, by how its name goes on.
_THIRDS = ((r"\d*sus2", 2), (r"\d*sus", 5), ("5$", 7), (r"m(?!aj)|[d°ø-]", 3), ("", 4))


def parse_key(text: str) -> dict[str, int] | None:
    """Semitones to add to each letter, or None if the field only sets a clef or the like."""
    text = re.sub(rf"{_SETTING}|\b{_CLEF}(?!\w)", _keep_none, text).strip()
    if not text:
        return None
    if text in ("none", "HP", "Hp"):
        return {} if text == "none" else {"F": 1, "C": 1}  # the Highland pipes' scale
    match = re.fullmatch(
        r"([A-Ga-g])([#b]?)\s*([A-Za-z]*?)\s*(exp)?((?:\s*(?:\^\^?|__?|=)[A-Ga-g])*)", text
    )
    mode = (match[3].lower()[:3] or "maj") if match else ""
    if not match or mode not in _MODES:
        raise ValueError(f"'{text}' is not a key, such as G, F#m, Bb or Ddor")
    sharps = FIFTHS.index(match[1].upper()) - 1 + _MODES[mode]
    sharps += {"#": 7, "b": -7, "": 0}[match[2]]
    shifts = signature(0 if match[4] else sharps)
    for sign, letter in re.findall(r"([_^=]+)(\w)", match[5]):
        shifts[letter.upper()] = ACCIDENTALS[sign]
    return shifts


def _keep_none(match: re.Match[str]) -> str:
    """At the start of the field, `none` is a key and not a clef."""
    return match[0] if match[0] == "none" and match.start() == 0 else ""


def parse_transposition(text: str) -> int | None:
    """Semitones from written to sounding pitch, if a K: or V: field says so."""
    text = re.sub(r'"[^"]*"', "", text)
    shifts = [
        int(match[1]) * semitones
        for pattern, semitones in ((r"\btranspose=", 1), (r"\boctave=", 12))
        if (match := re.search(pattern + r"([+-]?\d{1,2})\b", text))
    ]
    if (clef := re.search(_CLEF, text)) and clef[2]:
        shifts.append(12 if clef[2] == "+8" else -12)
    return sum(shifts) if shifts else None


def is_percussion(text: str) -> bool:
    """Whether a K: or V: field has the clef of drums."""
    return bool(re.search(r"(?:^|\s|clef=)perc\b", re.sub(r'"[^"]*"', "", text)))


def parse_meter(text: str) -> Meter | None:
    """None for free meter. A word may come first, as in the Essen collection's FREI4/4."""
    text = text.replace(" ", "")
    if text.lower() in ("", "none"):
        return None
    if text.upper() in ("C", "C|"):
        return Meter(2, 2) if "|" in text else Meter(4, 4)
    match = re.match(r"[A-Za-z]*\(?([1-9]\d?(?:\+\d\d?)*)\)?/([1-9]\d?)(?!\d)", text)
    if not match:
        raise ValueError(f"'{text}' is not a meter, such as 6/8 or C")
    return Meter(sum(map(int, match[1].split("+"))), int(match[2]))


def parse_unit(text: str) -> Fraction:
    match = re.fullmatch(r"([1-9]\d?)(?:\s*/\s*([1-9]\d{0,2}))?", text)
    if not match:
        raise ValueError(f"'{text}' is not a note length, such as 1/8")
    return Fraction(int(match[1]), int(match[2] or 1))


def parse_tempo(text: str, unit: Fraction) -> float | None:
    """Seconds that a quarter note takes, or None if the field has only unknown words.

    A bare number counts quarter notes, as in abc2midi. Q:C=80 counts unit lengths.
    """
    words, text = text.strip('" ').lower(), re.sub(r'"[^"]*"', "", text).strip()
    if not re.search(r"\d", text):
        return 60 / _NAMED_TEMPOS[words] if words in _NAMED_TEMPOS else None
    length = r"[1-9]\d{0,2}/[1-9]\d{0,2}"
    match = re.match(
        rf"(?:((?:{length}\s*)+)=|[CL]([1-9]?)\s*=)?\s*(\d{{1,4}}(\.\d{{1,9}})?)(?![\d/])", text
    )
    if not match or not float(match[3]):
        raise ValueError(f"'{text}' is not a tempo, such as 1/4=120")
    if match[1]:
        beat = sum(map(Fraction, re.findall(length, match[1])), Fraction(0))
    else:
        beat = Fraction(1, 4) if match[2] is None else unit * int(match[2] or 1)
    return 60 / float(match[3]) / float(4 * beat)


def parse_order(text: str) -> str:
    """The parts to play: `A(BC)2` is ABCBC. Many files have free text here, which gives ''."""
    order = re.sub(r"[\s.]", "", text)
    group = r"\(([A-Z]*)\)(\d{0,2})|([A-Z])(\d{1,2})"
    while match := re.search(group, order):
        parts = (match[1] or match[3] or "") * int(match[2] or match[4] or 1)
        order = order[: match.start()] + parts + order[match.end() :]
        if len(order) > _MOST_PARTS:
            raise ValueError(f"this order has over {_MOST_PARTS} parts")
    return order if re.fullmatch("[A-Z]*", order) else ""


def parse_harmony(text: str) -> Harmony | None:
    """A chord symbol such as F#m7 or C/G, or None for other words above the staff."""
    if re.fullmatch(r"N\.?C\.?", text):
        return Harmony(())
    match = _CHORD_SYMBOL.fullmatch(re.sub(r"(?<=.)\(.*|;.*|\s", "", text))
    if not match:
        return None
    root = SEMITONES[ord(match["root"])] + _SIGNS[match["sign"]]
    third = next(size for start, size in _THIRDS if re.match(start, match["kind"]))
    if match["bass"]:
        bass = SEMITONES[ord(match["bass"].upper())] + _SIGNS[match["bass_sign"]]
        return harmony(bass, root if (bass - root) % 12 == third else root + third)
    return harmony(root, root + third)


def parse_text(text: str) -> str:
    """A title, with accents written the TeX way put on their letters."""
    text = re.sub(r"""\\([`'^~"])(\w)""", lambda match: match[2] + _ACCENTS[match[1]], text)
    return unicodedata.normalize("NFC", text.replace("\\%", "%"))
