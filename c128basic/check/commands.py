"""Faults in the statements that are a keyword and a list."""

import re
from collections.abc import Sequence

from c128basic.check.expressions import check_expression, check_slot, check_target, check_type
from c128basic.check.findings import Mistake, syntax_error
from c128basic.check.shapes import Item, Slot, bind, elements, shape_of
from c128basic.compiler import syntax
from c128basic.compiler.expressions import is_string
from c128basic.compiler.lexer import LETTERED
from c128basic.compiler.syntax import Command, Mark

ASSIGNING = ("INPUT", "INPUT#", "READ", "GET", "RREG", "SSHAPE")
_DIRECT_ONLY = ("AUTO", "DELETE", "RENUMBER")
_UNIMPLEMENTED = ("QUIT", "OFF")
_LONGEST_NAME = 16
_FILE = Slot("file", False, False, range(256))
_DISTANCE = Slot("distance", False, False, range(256))


def check_command(command: Command, text: bytes, end: int) -> None:
    """`text` is the statement after its keyword."""
    keyword, items = command.keyword, command.items
    if keyword in _DIRECT_ONLY:
        raise Mistake(command.offset, f"direct mode only: a program cannot use {keyword}")
    if keyword in _UNIMPLEMENTED or (keyword == "KEY" and _marks(items[:1]) in (["ON"], ["OFF"])):
        raise Mistake(command.offset, "unimplemented command: a C128 knows the word, but no more")
    if keyword == "LIST":
        if not re.fullmatch(rb"[\d ]*(\xab[\d ]*)?", text) or text.strip() == b"\xab":
            raise syntax_error(command.offset, "the form is LIST [first][-[last]]")
        return
    if keyword == "RUN" and text.lstrip()[:1].isdigit():
        return  # as after GOTO, the rest is ignored
    for item in items:
        if not isinstance(item, Mark):
            check_expression(item, end)
    if keyword in ("PRINT", "PRINT#", "CMD"):
        _check_print(command, end)
    elif keyword == "MID$":
        _check_splice(command, end)
    elif keyword == "DIM":
        _check_dim(items, end)
    elif keyword == "GO":
        _check_go(command, end)
    elif keyword in LETTERED and (items or keyword != "RUN"):
        _check_lettered(command, end)
    elif keyword != "RUN":
        _check_shape(command, end)


def _marks(items: Sequence[Item]) -> list[str]:
    """The items as marks, with an empty string for each expression."""
    return [item.text if isinstance(item, Mark) else "" for item in items]


def _place(items: Sequence[Item], at: int, end: int) -> int:
    return items[at].offset if at < len(items) else end


def _check_shape(command: Command, end: int) -> None:
    keyword = command.keyword
    for slot, node in bind(keyword, command.items, end):
        if slot.name == "prompt" and not isinstance(node, syntax.String):
            raise syntax_error(node.offset, "the prompt of INPUT must be one string in quotes")
        check_slot(slot, node, keyword)
        if slot.is_variable and isinstance(node, syntax.Variable):
            check_target(node)


def _check_print(command: Command, end: int) -> None:
    items, marks = command.items, _marks(command.items)
    at = 0
    if command.keyword != "PRINT":
        if not items or isinstance(items[0], Mark) or marks[1:2] not in ([], [","]):
            raise syntax_error(_place(items, 1, end), "expected a file number and a comma")
        check_slot(_FILE, items[0], command.keyword)
        at = 2
    while at < len(items):
        mark = marks[at]
        operand = items[at + 1] if at + 1 < len(items) else None
        if mark in ("", ",", ";"):
            at += 1
        elif mark in ("TAB(", "SPC(", "USING"):
            closing = ";" if mark == "USING" else ")"
            if operand is None or isinstance(operand, Mark) or marks[at + 2 : at + 3] != [closing]:
                raise syntax_error(
                    _place(items, at + 2, end), f"{mark} needs a value and {closing}"
                )
            if mark == "USING":
                _check_using(operand, items[at + 3 :], end)
            else:
                check_slot(_DISTANCE, operand, mark[:-1])
            at += 3
        elif mark == "#" and not at:
            raise syntax_error(items[at].offset, "PRINT# is one word: no space, and not ?#")
        else:
            raise syntax_error(items[at].offset, f"{mark} cannot stand in PRINT")


def _check_using(template: syntax.Expression, items: Sequence[Item], end: int) -> None:
    check_type(template, True, "USING", end)
    if isinstance(template, syntax.String) and b"#" not in template.value:
        raise syntax_error(template.offset, "a format needs at least one #")
    if not items or isinstance(items[0], Mark):
        raise syntax_error(_place(items, 0, end), "expected a value")


def _check_splice(command: Command, end: int) -> None:
    items = command.items
    if _marks(items[-3:]) != [")", "=", ""]:
        raise syntax_error(end, "the form is MID$(variable$,position[,count])=text$")
    (text, target), *numbers = bind("MID$", items[:-3], items[-3].offset)
    check_slot(text._replace(is_variable=True), target, "MID$")
    for slot, node in [*numbers, (text, items[-1])]:
        assert not isinstance(node, Mark)
        check_slot(slot, node, "MID$")


def _check_dim(items: Sequence[Item], end: int) -> None:
    """DIM also takes simple variables, which it just creates."""
    for at, mark in enumerate([*_marks(items), ","]):
        if not (mark == "," if at % 2 else at < len(items) and type(items[at]) is syntax.Variable):
            raise syntax_error(_place(items, at, end), "the form is DIM name(bound),...")


def _check_go(command: Command, end: int) -> None:
    if _marks(command.items[:1]) != [""]:
        raise syntax_error(_place(command.items, 0, end), "the form is GO TO line, or GO64")


def _check_lettered(command: Command, end: int) -> None:
    """The disk statements take their parameters in any order."""
    keyword = command.keyword
    slots, required = _parameters(keyword)
    seen: set[str] = set()
    items = iter(command.items)
    for item in items:
        letter = item.text if isinstance(item, Mark) else "name"
        if letter in (",", "ON"):
            continue
        letter = letter[0] if len(letter) == 3 and letter[0] == "I" else letter
        if letter not in slots:
            if letter.isalpha() and len(letter) == 1 and "name" in required - seen:
                raise syntax_error(item.offset, "a name in a variable needs brackets, as in (F$)")
            raise syntax_error(item.offset, f"{keyword} has no such parameter")
        seen.add(letter)
        if slot := slots[letter]:
            value = next(items, None) if isinstance(item, Mark) else item
            _check_parameter(slot, value, keyword, item.offset)
    if missing := sorted(required - seen):
        raise syntax_error(end, f"{keyword} needs its {' and '.join(missing)}")


def _parameters(keyword: str) -> tuple[dict[str, Slot | None], set[str]]:
    """Each parameter's letter with the slot of its value, and the letters that are required."""
    slots: dict[str, Slot | None] = {}
    required = set()
    letter = ""
    for element, optional in elements(shape_of(keyword)):
        if isinstance(element, str):
            letter = element
        elif element.is_string:
            letter = "name"
        if letter not in ("", ","):
            slots[letter] = element if isinstance(element, Slot) and letter != "I" else None
            required |= set() if optional else {letter}
    if "TO" in slots:
        slots["TO"] = None
    return slots, required


def _check_parameter(slot: Slot, value: Item | None, keyword: str, offset: int) -> None:
    if value is None or isinstance(value, Mark):
        raise syntax_error(offset, "a number must follow; a variable needs brackets, as in U(D)")
    if slot.is_string and not is_string(value):
        raise syntax_error(offset, f"a number needs its letter in {keyword}, as in U8")
    check_slot(slot, value, keyword)
    if isinstance(value, syntax.String):
        length = len(value.value.removeprefix(b"@"))
        if length > _LONGEST_NAME:
            raise Mistake(offset, f"string too long: a name has up to {_LONGEST_NAME} characters")
        if not value.value:
            raise Mistake(offset, "missing file name")
