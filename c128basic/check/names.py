"""Names that do not mean what they seem to: two letters count, and keywords win inside them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from c128basic.check.commands import ASSIGNING
from c128basic.check.expressions import nodes
from c128basic.check.findings import Mistake, Remark, Site
from c128basic.compiler import syntax
from c128basic.compiler.expressions import RESERVED
from c128basic.compiler.parser import parse_formula
from c128basic.listing.keywords import BY_TOKEN
from c128basic.listing.tokens import Part, stored_spans

_CUSTOMARY = ("TIME", "TIME$", "STATUS")
_BIT_OPERATORS = ("AND", "OR", "NOT")
_LONGEST_NAME = 16  # anything longer is surely a crunched statement


class _Word(NamedTuple):
    """Letters, digits and keywords with nothing between them."""

    start: int
    end: int
    text: str
    keywords: list[str]


def trees(site: Site) -> Iterator[object]:
    """All nodes of a statement, with the body of a DEF FN."""
    yield from nodes(site.statement)
    if isinstance(site.statement, syntax.Define) and isinstance(site.statement.body, int):
        yield from nodes(parse_formula(site.tokens, site.statement.body)[0])


def targets(site: Site) -> Iterator[syntax.Variable]:
    """The variables that a statement may change."""
    match site.statement:
        case syntax.Assign(target=target) | syntax.For(start=syntax.Assign(target=target)):
            yield target
        case syntax.Command(keyword=keyword, items=items):
            if keyword in (*ASSIGNING, "MID$", "SPRSAV", "DIM"):
                yield from (item for item in items if isinstance(item, syntax.Variable))
        case syntax.Define(head=head):
            yield from (item for item in head.subscripts if isinstance(item, syntax.Variable))


def keyword_in_name(site: Site, mistake: Mistake) -> Remark | None:
    """A better account of a fault that lies in or just after a name such as SCORE."""
    for word in _words(site):
        if word.start <= mistake.offset <= word.end + 1 and _is_used_as_a_name(site, word):
            error = str(mistake).partition(":")[0]
            return Remark(site, word.start, f"{error}: {_holds(word)}", True)
    return None


def word_at(site: Site, offset: int) -> str | None:
    """The whole of a word, such as PRONT, that a keyword inside it has cut short."""
    return next((word.text for word in _words(site) if word.start == offset), None)


def check_names(sites: Sequence[Site]) -> Iterator[Remark]:
    """`sites` are the statements that have no fault of their own."""
    assigned = {target.name for site in sites for target in targets(site)} | RESERVED
    spellings: dict[tuple[str, str], list[str]] = {}
    for site in sites:
        tree = list(trees(site))
        heads = [node.call for node in tree if isinstance(node, syntax.UserFunction)]
        heads += [node.head for node in tree if isinstance(node, syntax.Define)]
        variables = [node for node in tree if isinstance(node, syntax.Variable)]
        for variable in variables:
            kind = (
                "function" if variable in heads else "array" if variable.subscripts else "variable"
            )
            known = spellings.setdefault((kind, variable.name), [])
            if variable.spelling not in known:
                known.append(variable.spelling)
                if message := _clash(variable, kind, known):
                    yield Remark(site, variable.offset, message)
        unset = [each.offset for each in variables if each.name not in assigned]
        for word in _words(site) if unset else ():
            is_formula = set(word.keywords) <= set(_BIT_OPERATORS) and word.text.isalpha()
            if is_formula and any(word.start <= offset < word.end for offset in unset):
                yield Remark(site, word.start, f"{_holds(word)}, so it is a formula")


def _clash(variable: syntax.Variable, kind: str, known: list[str]) -> str:
    name, spelling = variable.name, variable.spelling
    if kind == "variable" and name in RESERVED:
        innocent = spelling == name or spelling in _CUSTOMARY
        return "" if innocent else f"{spelling} is the reserved {name}: only two characters count"
    if len(known) == 1:
        return ""
    return f"{spelling} and {known[0]} are one {kind}: only two characters count"


def _holds(word: _Word) -> str:
    return f"the name {word.text} holds the keyword {word.keywords[0]}"


def _is_used_as_a_name(site: Site, word: _Word) -> bool:
    """At a statement's start, PRINTA is a keyword and its argument; only LETTER= is a name."""
    if len(word.text) > _LONGEST_NAME or word.text.startswith("FN"):
        return False
    before, after = site.tokens[site.start : word.start], site.tokens[word.end : site.end]
    if before.strip():
        return word.text.rstrip("$%") != word.keywords[0] or word.text[-1] in "$%"
    is_assigned = re.match(rb" *(\([^)]*\) *)?\xb2", after) is not None
    is_loop = isinstance(site.statement, syntax.For) and b"\xa4" in after
    return is_assigned and not is_loop and not isinstance(site.statement, syntax.If)


def _words(site: Site) -> Iterator[_Word]:
    """Those that start with a letter and hold a keyword, but are more than that keyword."""
    text = site.tokens[site.start : site.end]
    mask = bytearray(text)  # keywords that are words become K
    names = {}
    for part, start, end, token in stored_spans(text):
        if part is not Part.CODE:
            name = BY_TOKEN[token].name if token in BY_TOKEN else ""
            mask[start:end] = (b"K" if name.isalpha() else b" ") * (end - start)
            if name.isalpha():
                names[start] = name
    for found in re.finditer(rb"[A-Z][A-Z0-9]*[$%]?", mask):
        span = range(*found.span())
        spelt = "".join(names.get(at) or _plain(text, at, names) for at in span)
        keywords = [names[at] for at in span if at in names]
        if keywords and (spelt != keywords[0] or _is_assigned(text, span.stop)):
            yield _Word(site.start + span.start, site.start + span.stop, spelt, keywords)


def _plain(text: bytes, at: int, names: dict[int, str]) -> str:
    is_second_byte = at - 1 in names and text[at - 1 : at + 1] in BY_TOKEN
    return "" if is_second_byte else chr(text[at])


def _is_assigned(text: bytes, at: int) -> bool:
    return text[at:].lstrip(b" ").startswith(b"\xb2")
