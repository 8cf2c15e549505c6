"""Reads a tune file: PLAY strings, sound statements, a title, and voices that are written apart."""

import re
from collections.abc import Iterable, Iterator, Sequence

from c128basic.errors import InputError
from c128basic.music.tunes.lines import ONLY_SOUND_STATEMENTS, Placed, Span, Tag, read_lines
from c128basic.music.tunes.text import PlayText, lines_of
from c128basic.music.tunes.tune import Setting, Tune, TuneStatement
from c128basic.play.check import PlayProblem, Surroundings, check_play, first_fault
from c128basic.play.notation import DEFAULT_TEMPO, TEMPOS, VOICES

_MOST_WARNINGS = 10
_ADVISED_CHARACTERS = 200_000  # hours of music; advice on more would only cost time and memory
_MOST_IN_VOICES = 1_000_000  # characters
_MOST_STATEMENTS = 100_000  # a run of plain strings counts as one
_AS_AT_POWER_ON = b"V1O4Q"  # how a plain string starts after voices that were written apart
# Lines that PLAY refuses, and that were hardly meant for it.
_NOT_A_STRING = (
    (rb" *(REM\b|#[ #]|//|[%'*])", "a comment starts with ;"),
    (rb" *([A-Z]{4,}) *:", "a line may start with TITLE:, AUTHOR:, METER:, 1:, 2: or 3:"),
    (rb" *(SOUND|POKE|SLEEP|FOR|NEXT|PRINT)\b", ONLY_SOUND_STATEMENTS),
)

_Item = Span | Placed


def read_tune_text(source: str, name: str = "", tempo: int | None = None) -> Tune:
    """`tempo` replaces the opening one. Raises `InputError` for the first fault."""
    text = PlayText(source, name)
    items, tags = _checked(text)
    if not any(isinstance(item, Span) for item in items):
        raise InputError(f"{name}: there is nothing to play" if name else "the string is empty")
    opening, items = _at_tempo(items, tempo)
    statements, problems = _statements(text.plain, items, opening)
    problems = sorted([*problems, *_advice(text.plain, items, opening)])
    warnings = [text.describe(problem) for problem in problems[:_MOST_WARNINGS]]
    if len(problems) > _MOST_WARNINGS:
        warnings.append(f"{name}: " * bool(name) + f"and {len(problems) - _MOST_WARNINGS} more")
    title, author = (tags.get(tag, "") for tag in ("TITLE", "AUTHOR"))
    return Tune(statements, opening, title, author, warnings=warnings)


def _checked(text: PlayText) -> tuple[list[_Item], dict[str, str]]:
    items: list[_Item] = []
    tags = {}
    in_voices = 0
    for item in read_lines(text):
        if len(items) > _MOST_STATEMENTS and not isinstance(item, Tag):
            raise text.error(item.start, f"a tune may have {_MOST_STATEMENTS:,} statements")
        if isinstance(item, Tag):
            tags[item.name] = item.value
        elif isinstance(item, Placed):
            items.append(item)
        elif item.voice or text.plain[item.start : item.end].strip():
            _refuse_faults(text, item)
            items.append(item)
            in_voices += bool(item.voice) * (item.end - item.start)
            if in_voices > _MOST_IN_VOICES:
                limit = f"voices that are written apart may have {_MOST_IN_VOICES:,} characters"
                raise text.error(item.start, limit)
    # A letter may get its digit in a later string, with other lines between the two.
    strings = [item for item in items if isinstance(item, Span) and not item.voice]
    if strings[1:] and (fault := first_fault(_only(text.plain, strings))):
        raise InputError(text.describe(fault))
    return items, tags


def _refuse_faults(text: PlayText, span: Span) -> None:
    string = text.plain[span.start : span.end]
    if span.voice:
        string = _voice_text(string)
        if b"V" in string:
            message = f"this line is voice {span.voice} alone, so it takes no V"
            raise text.error(span.start + string.index(b"V"), message)
        if letter := re.search(rb"[OTXU](?! *\d)", string):
            raise text.error(span.start + letter.start(), "a digit must follow this letter")
    if fault := first_fault(string):
        place = span.start + fault.position
        line = text.plain.rfind(b"\n", 0, place) + 1
        for start, advice in _NOT_A_STRING if text.name else ():
            if match := re.compile(start).match(text.plain, line):
                raise text.error(match.start(1), advice)
        raise text.error(place, fault.message)


def _voice_text(string: bytes) -> bytes:
    """A voice's line may be in quotes, and may have | for a bar line."""
    return string.translate(bytes.maketrans(b'|"', b"M "))


def _only(plain: bytes, spans: Sequence[Span]) -> bytes:
    """The text with all but these spans blanked. Each of them ends a string."""
    kept = bytearray(b" " * (spans[-1].end + 1))
    for start, end, voice in spans:
        kept[start : end + 1] = (
            _voice_text(plain[start:end]) if voice else plain[start:end]
        ) + b"\n"
    return bytes(kept)


def _at_tempo(items: list[_Item], wanted: int | None) -> tuple[int, list[_Item]]:
    """The opening tempo, and the items with their TEMPO statements changed in proportion."""
    opening = DEFAULT_TEMPO
    for item in items:
        if isinstance(item, Span):
            break
        if item.setting.keyword == "TEMPO":
            opening = item.setting.value
    if wanted is None:
        return DEFAULT_TEMPO, items

    def changed(item: _Item) -> _Item:
        if isinstance(item, Span) or item.setting.keyword != "TEMPO":
            return item
        tempo = min(max(round(item.setting.value * wanted / opening), TEMPOS[0]), TEMPOS[-1])
        return item._replace(setting=Setting("TEMPO", (tempo,)))

    return wanted, list(map(changed, items))


def _statements(
    plain: bytes, items: list[_Item], tempo: int
) -> tuple[list[TuneStatement], list[PlayProblem]]:
    """The problems are voices whose lengths differ."""
    statements: list[TuneStatement] = []
    interleaver, follows_voices = None, False
    for group in _in_passages(_grouped(plain, items)):
        if isinstance(group, Placed):
            tempo = group.setting.value if group.setting.keyword == "TEMPO" else tempo
            statements.append(group.setting)
        elif isinstance(group, Span):
            statements += [_AS_AT_POWER_ON] * follows_voices
            statements += lines_of(plain[group.start : group.end])
            follows_voices = False
        else:
            from c128basic.music.tunes.voices import Interleaver

            interleaver = interleaver or Interleaver(plain)
            statements += interleaver.strings(group, tempo)
            follows_voices = True
    return statements, interleaver.problems if interleaver else []


def _in_passages(groups: Iterable[_Item | list[Span]]) -> list[_Item | list[list[Span]]]:
    """Systems with nothing between them become one list."""
    passages: list[_Item | list[list[Span]]] = []
    for group in groups:
        if not isinstance(group, list):
            passages.append(group)
        elif passages and isinstance(passages[-1], list):
            passages[-1].append(group)
        else:
            passages.append([group])
    return passages


def _grouped(plain: bytes, items: list[_Item]) -> Iterator[_Item | list[Span]]:
    """Voice lines that play together become one list, like the staves of a system on a page.

    A voice that comes again after another starts the next system. So does an empty line, if
    the lines before or after it are of several voices. A statement between the voices of a
    system goes before them all.
    """
    system: list[Span] = []
    waiting: list[Placed] = []
    breaks = _paragraph_starts(plain, items)
    for item in items:
        if isinstance(item, Placed):
            waiting.append(item)
            continue
        goes_on = bool(system) and item.voice == system[-1].voice and not waiting
        joins = item.voice and (goes_on or all(item.voice != line.voice for line in system))
        if system and (item.start in breaks or not joins):
            yield system
            system = []
        yield from waiting
        waiting = []
        if item.voice:
            system.append(item)
        else:
            yield item
    if system:
        yield system
    yield from waiting


def _paragraph_starts(plain: bytes, items: list[_Item]) -> set[int]:
    """The voice lines that follow an empty line, next to a paragraph of several voices."""
    paragraphs: list[tuple[int, set[int]]] = []
    end = 0
    for line in (item for item in items if isinstance(item, Span) and item.voice):
        if not paragraphs or b"\n\n" in plain[end : line.start]:
            paragraphs.append((line.start, set()))
        paragraphs[-1][1].add(line.voice)
        end = line.end
    return {
        start
        for (_, before), (start, voices) in zip(paragraphs, paragraphs[1:], strict=False)
        if len(before) > 1 or len(voices) > 1
    }


def _advice(plain: bytes, items: list[_Item], tempo: int) -> Iterator[PlayProblem]:
    """The plain strings are checked together, and each voice that is written apart on its own."""
    changes = [Surroundings(0, tempo, filter_passes=False)]
    modes: dict[int, int] = {}
    for start, setting in (item for item in items if isinstance(item, Placed)):
        if setting.keyword == "TEMPO":
            tempo = setting.value
        elif setting.keyword == "FILTER":
            modes |= {at: on for at, on in enumerate(setting.arguments[1:4]) if on is not None}
        changes.append(Surroundings(start, tempo, any(modes.values())))
    for voice in (0, *VOICES):
        if spans := [item for item in items if isinstance(item, Span) and item.voice == voice]:
            text = _only(plain, spans)[:_ADVISED_CHARACTERS]
            problems = check_play(text, by_line=True, changes=changes)
            # What seems wrong just before the cut may be put right after it.
            yield from (each for each in problems if each.position < _ADVISED_CHARACTERS - 100)
