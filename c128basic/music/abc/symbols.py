"""What a line of ABC music is made of."""

import re

_NOTE = r"(?P<accidental>\^\^?|__?|=|)(?P<letter>[A-Ga-g])(?P<octave>[,']*)(?P<length>[\d/]*)"
TURNS = r"\d{1,3}(?:[,-]\d{1,3})*"
_SYMBOL = re.compile(
    rf"""
      (?P<note>{_NOTE})
    | (?P<rest>[zxZX][\d/]*)
    | (?P<field>\[[A-Za-z]:[^\]]*\])
    | (?P<ending>(?:\[|(?<=[|:])){TURNS}\.?)
    | (?P<bar>(?:\[?\|[|\]](?=:+\|))?:*\[?\|[|\]]*:*|::+\]?|:\]|^\s*:(?![|:\]])
        | :(?=(?:"[^"]*")+\[?\|))  # a text stands between the dots and their bar line
    | (?P<named_ending>(?<=[|:])\["[^"]*"(?![^|\[]*\]))
    | (?P<open>\[)
    | (?P<close>\][\d/]*)
    | (?P<tie>-)
    | (?P<broken>>{{1,3}}|<{{1,3}})
    | (?P<tuplet>\(\d\d?(?::\d{{0,2}}){{0,2}})
    | (?P<overlay>&)
    | (?P<grace>\{{[^{{}}]*\}})
    | (?P<text>"(?:\\.|[^"\\])*")
    | (?P<old_chord>\+(?!f+\+)(?:[_^=]*[A-Ga-g][,'\d/ -]*)+\+)
    | (?P<decoration>![^!\s|\[\]:]+!|\+[^+\s|]+\+|[~H-Wh-w])
    | (?P<staccato>\.(?![|(\-]|\[\|))
    | (?P<reserved>[\#;?@])
    | (?P<mail>=(?:20)?\s*$)
    | (?P<layout>\([,']|[\s().`\\$!*y])
    """,
    re.VERBOSE | re.ASCII,
)
_UNREADABLE = {
    '"': "this quotation mark is not closed",
    "{": "these grace notes have no closing }",
    **dict.fromkeys("^_=", "this accidental has no note after it"),
    **dict.fromkeys("0123456789/", "this length has no note before it"),
}


def symbol_at(line: str, at: int) -> re.Match[str]:
    """Its `lastgroup` names the kind. ValueError gives the cause, if there is none."""
    if match := _SYMBOL.match(line, at):
        return match
    raise ValueError(_UNREADABLE.get(line[at], f"'{line[at]}' means nothing here"))
