"""The kinds of line in a tune file. Whatever is none of them is a PLAY string.

PLAY would refuse each of these lines, so no file of plain strings can be mistaken for them.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from c128basic.music.tunes.text import PlayText
from c128basic.music.tunes.tune import Setting, SoundKeyword
from c128basic.play.check import first_fault
from c128basic.play.notation import VOICES

SPECIAL_LINE = re.compile(
    rb"""^\ *+(?:
          V?(?P<voice>\d)\ *:(?:\ *PLAY)?
        | (?P<tag>TITLE|AUTHOR|METER)\b\ *[:=]?
        | (?P<statements>(?=TEMPO|VOL|ENVELOPE|FILTER|PLAY))
    )(?P<rest>.*)""",
    re.MULTILINE | re.VERBOSE,
)
ONLY_SOUND_STATEMENTS = (
    'a tune takes only TEMPO, VOL, ENVELOPE, FILTER and PLAY "..." as statements'
)
_STATEMENT = (
    rb' *(?:PLAY *"(?P<string>[^"]*)"? *'
    rb"|(?P<keyword>TEMPO|VOL|ENVELOPE|FILTER)(?: *[:=](?= *\d))?(?P<fields>[^:]*))(?::|$)"
)
_PARAMETER = r"(\[?),?(\w+):(\d+)-(\d+)"  # in a keyword's shape


class Span(NamedTuple):
    """A part of the text that PLAY reads. With a `voice`, it is a line of that voice alone."""

    start: int
    end: int
    voice: int = 0


class Placed(NamedTuple):
    start: int
    setting: Setting


class Tag(NamedTuple):
    name: str
    value: str


def read_lines(text: PlayText) -> Iterator[Span | Placed | Tag]:
    """Everything in the file, in order. A run of plain strings is one `Span`."""
    done = 0
    for line in SPECIAL_LINE.finditer(text.plain):
        if line["tag"] and not first_fault(line[0]):
            continue  # AUTHOR BACH is a string that PLAY takes
        yield Span(done, line.start())
        done = line.end()
        if line["voice"]:
            if int(line["voice"]) not in VOICES:
                raise text.error(line.start("voice"), "the voices are 1:, 2: and 3:")
            yield Span(*line.span("rest"), int(line["voice"]))
        elif line["tag"]:
            yield _tag(text, line)
        else:
            yield from _statements(text, *line.span("rest"))
    yield Span(done, len(text.plain))


def _tag(text: PlayText, line: re.Match[bytes]) -> Tag | Placed:
    start = line.end() - len(line["rest"].lstrip())
    value = text.given[start : start + len(line["rest"].strip())]
    if line["tag"] != b"METER":
        return Tag(line["tag"].decode(), re.sub('^["“]([^"“”]*)["”]$', r"\1", value))
    if match := re.fullmatch(r"([1-9][0-9]?) */ *(1|2|4|8|16|32)", value):
        return Placed(start, Setting("METER", (int(match[1]), int(match[2]))))
    raise text.error(start, "a meter is written as in METER 3/4")


def _statements(text: PlayText, start: int, end: int) -> Iterator[Span | Placed]:
    """As in BASIC, a colon puts several on a line."""
    end = start + len(text.plain[start:end].rstrip())
    while start < end:
        match = re.compile(_STATEMENT).match(text.plain, start, end)
        if not match:
            raise text.error(end - len(text.plain[start:end].lstrip()), ONLY_SOUND_STATEMENTS)
        if match["keyword"]:
            yield Placed(match.start("keyword"), _setting(text, match))
        else:
            yield Span(*match.span("string"))
        start = match.end()


def _setting(text: PlayText, match: re.Match[bytes]) -> Setting:
    from c128basic.listing.keywords import KEYWORDS

    keyword = KEYWORDS[match["keyword"].decode()]
    parameters = re.findall(_PARAMETER, keyword.syntax)
    arguments: list[int | None] = []
    place = match.start("fields")
    for field in match["fields"].split(b",", len(parameters)):
        if len(arguments) == len(parameters):
            raise text.error(place - 1, f"too many numbers: it is {keyword.form}")
        is_optional, name, low, high = parameters[len(arguments)]
        digits, start = field.strip(), place + len(field) - len(field.lstrip())
        place += len(field) + 1
        if not digits and is_optional and place <= match.end("fields"):
            arguments.append(None)
        elif digits.isdigit() and len(digits) < 10 and int(low) <= int(digits) <= int(high):
            arguments.append(int(digits))
        else:
            raise text.error(start, f"{keyword.name}'s {name} is a number from {low} to {high}")
    return Setting(cast(SoundKeyword, keyword.name), tuple(arguments))
