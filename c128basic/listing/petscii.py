"""PETSCII, screen codes and the Unicode characters that look like them."""

from functools import cache

QUOTE = 0x22
SHIFT = 0x80  # what the shift key adds to a letter
PI = 0xFF

_PUNCTUATION = " !\"#$%&'()*+,-./0123456789:;<=>?"
# By screen code. Unicode has the odd bars and corners among its Symbols for Legacy Computing.
_UPPER_SET = (
    f"@ABCDEFGHIJKLMNOPQRSTUVWXYZ[£]↑←{_PUNCTUATION}"
    "─♠│─🭷🭶🭺🭱🭴╮╰╯🭼╲╱🭽🭾●🭻♥🭰╭╳○♣🭵♦┼🮌│π◥"
    " ▌▄▔▁▏▒▕🮏◤🮇├▗└┐▂┌┴┬┤▎▍🮈🮂🮃▃🭿▖▝┘▘▚"
)
_LOWER_SET = (
    f"@abcdefghijklmnopqrstuvwxyz[£]↑←{_PUNCTUATION}"
    "─ABCDEFGHIJKLMNOPQRSTUVWXYZ┼🮌│🮖🮘"
    " ▌▄▔▁▏▒▕🮏🮙🮇├▗└┐▂┌┴┬┤▎▍🮈🮂🮃▃✓▖▝┘▘▚"
)
# ASCII that stands where PETSCII has something else, and other tables' choices of look-alike.
_ALSO = {
    "\\": 0x5C, "^": 0x5E, "_": 0x5F, "`": 0xC0, "|": 0xDD, "~": PI, "\u00a0": 0x20,
    "─": 0xC0, "━": 0xC0, "│": 0xDD, "┃": 0xDD, "🭲": 0xC2, "🭳": 0xC2, "🭸": 0xC3, "🭹": 0xC3,
    "•": 0xD1, "◆": 0xDA, "🮕": 0xDE, "🮖": 0xDE, "🮐": 0xA6, "⬆": 0x5E, "⬅": 0x5F, "𝜋": PI,
}  # fmt: skip
_SCREEN_OFFSETS = (128, 0, -64, -32, 64, -64, -128, -128)
_PETSCII_OFFSETS = (64, 0, 128, 64, -128, -128, -64, -64)


def to_screen_code(code: int) -> int:
    """What printing stores. A control code gives the reversed symbol that quote mode shows."""
    return 94 if code == PI else code + _SCREEN_OFFSETS[code >> 5]


def from_screen_code(code: int) -> int:
    """The key that shows as this screen code inside quotes, where reverse marks a control code."""
    return PI if code == 94 else code + _PETSCII_OFFSETS[code >> 5]


def screen_to_unicode(code: int, lower: bool) -> str:
    """The look of a screen code in the upper- or lower-case set, without its reverse bit."""
    return (_LOWER_SET if lower else _UPPER_SET)[code & 0x7F]


def to_unicode(code: int, lower: bool) -> str:
    """The look of a PETSCII character; a control code has none, and gives the empty string."""
    return "" if code & 0x7F < 0x20 else screen_to_unicode(to_screen_code(code), lower)


def from_unicode(char: str, lower: bool) -> int | None:
    """The PETSCII code of a character, if it has one.

    Small letters are unshifted. Capitals are shifted if the lower-case set is meant.
    """
    if len(char) == 1 and "A" <= char <= "Z":
        return ord(char) + SHIFT * lower
    return _codes().get(char)


@cache
def _codes() -> dict[str, int]:
    return {
        glyphs[code]: from_screen_code(code)
        for glyphs in (_LOWER_SET, _UPPER_SET)
        for code in reversed(range(128))
    } | _ALSO
