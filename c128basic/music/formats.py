"""Tells what kind of music a file holds, by its name or else by its content."""

import re
from enum import Enum
from pathlib import Path, PurePath

from c128basic.listing.decoding import decode_text, is_text

LARGEST_MEGABYTES = 16  # weeks of music; more is a wrong file, or a device that never ends
TOO_LARGE = (LARGEST_MEGABYTES << 20) + 1  # the bytes to read, to know that
ENOUGH_TO_TELL = 1 << 16  # a book of ABC tunes may open with pages of text
TUNE_SUFFIXES = (".tune", ".play")

_BASIC_START = b"\x01\x1c"
_NUMBERED = re.compile(r"(?:\s|;.*\n)*+\d++(?! *:)")  # a line number, and no voice's
_TEXT_SUFFIXES = (".txt", ".text", "")
_NOTES = r"[A-GRMWHQISVOTXU0-9.#$| \"]*"
_ONLY_IN_A_TUNE = re.compile(rf"(?:V?[1-3] *:)?{_NOTES}|(?:TITLE|AUTHOR|METER)\b[^=]*")
_ALSO_IN_A_PROGRAM = re.compile(r'(?:TEMPO|VOL|ENVELOPE|FILTER) *[\d,].*|PLAY *".*')


class ScoreFormat(Enum):
    MIDI = (".mid", ".midi", ".kar", ".rmi")
    ABC = (".abc",)
    MUSICXML = (".musicxml", ".mxl", ".xml")


def is_score(source: str, may_be_data: bool = False) -> bool:
    """With `may_be_data`, a .txt file is never a tune: on a disk it may be meant as text."""
    path = Path(source)
    if path.suffix.lower() == ".bas" or not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(ENOUGH_TO_TELL)
    if _starts_as_program(start):
        return False
    if path.suffix.lower() in TUNE_SUFFIXES or score_format(start, source):
        return True
    return not may_be_data and looks_like_tune(start, source)


def score_format(data: bytes, name: str) -> ScoreFormat | None:
    """None for a tune file, and for whatever is not music."""
    start = data[:ENOUGH_TO_TELL]
    if start.startswith(b"MThd") or (start.startswith(b"RIFF") and start[8:12] == b"RMID"):
        return ScoreFormat.MIDI
    suffix = PurePath(name).suffix.lower()
    if named := next((each for each in ScoreFormat if suffix in each.value), None):
        return named
    if start.startswith(b"PK"):
        is_score = b"recordare.musicxml" in start or b"META-INF/container.xml" in data
        return ScoreFormat.MUSICXML if is_score else None
    text = decode_text(start) if is_text(start) else ""
    if text.lstrip().startswith("<") and "<score-" in text:
        return ScoreFormat.MUSICXML
    if re.search(r"(?m)^(X: *\d|[TML]:)", text) and re.search(r"(?m)^K:", text):
        return ScoreFormat.ABC
    return None


def looks_like_tune(data: bytes, name: str) -> bool:
    """Whether a text file is a tune and not a listing. A tune may have faults in some lines."""
    start = data[:ENOUGH_TO_TELL]
    if PurePath(name).suffix.lower() not in _TEXT_SUFFIXES or not is_text(start):
        return False
    text = re.sub("[“”]", '"', decode_text(start)).upper().expandtabs(1)
    lines = [line for each in text.split("\n") if (line := each.partition(";")[0].strip())]
    if not lines or _NUMBERED.match(lines[0]):
        return False
    telling = [line for line in lines if not _ALSO_IN_A_PROGRAM.fullmatch(line)]
    if not telling:
        return any(line.startswith("PLAY") for line in lines)
    slips = [0 if _ONLY_IN_A_TUNE.fullmatch(line) else _slips(line) for line in telling]
    has_one_slip = sum(slips) == 1 and bool(re.search(r"[OV]\d", text))
    return has_one_slip or 2 * slips.count(0) > len(slips)


def _starts_as_program(data: bytes) -> bool:
    """A C128's file may have any name, such as MY.TUNE. A book of ABC may open with a year."""
    if not is_text(data):
        return data.startswith(_BASIC_START)
    text = decode_text(data)
    return bool(_NUMBERED.match(text)) and not re.search(r"(?m)^K:", text)


def _slips(line: str) -> int:
    return len(re.sub(rf"^V?\d *:|{_NOTES}", "", line))
