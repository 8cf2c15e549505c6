"""The C128's keyboard: what a key types, and where it sits in the matrix."""

from typing import NamedTuple

from c128basic.listing.escapes import escape_keys
from c128basic.listing.petscii import from_unicode

# The bits of address 211.
SHIFT, COMMODORE, CONTROL, ALT, CAPS_LOCK = 1, 2, 4, 8, 16

# In the order of the codes that address 212 shows. Dots stand for modifiers and the keypad.
_MATRIX = """
    del return .. f7 f1 f3 f5 ..   3 w a 4 z s e ..   5 r d 6 c f t x   7 y g 8 b h u v
    9 i j 0 m k o n   + p l - . : @ ,   \\ * ; home .. = ^ /   1 _ .. 2 space .. q stop
    help .. .. tab .. .. .. ..   esc .. .. linefeed .. .. .. ..
    .. .. .. up down left right noscroll
""".split()  # noqa: SIM905

# What a named key types: alone, and with SHIFT.
_NAMED = {
    "return": (13, 141),
    "del": (20, 148),
    "home": (19, 147),
    "up": (145, 145),
    "down": (17, 17),
    "left": (157, 157),
    "right": (29, 29),
    "space": (32, 160),
    "tab": (9, 24),
    "esc": (27, 27),
    "linefeed": (10, 10),
    "help": (132, 132),
    "stop": (3, 131),
    "f1": (133, 137),
    "f3": (134, 138),
    "f5": (135, 139),
    "f7": (136, 140),
}
_SHIFTED_SIGNS = dict(zip("!\"#$%&'()[]<>?", "123456789:;,./", strict=True))
# Characters of the host that a C128 lacks stand for keys that the host lacks.
_STAND_INS = {
    " ": ("space", 0),
    "`": ("esc", 0),
    "~": ("^", SHIFT),
    "π": ("^", SHIFT),
    "|": ("-", SHIFT),
    "£": ("\\", 0),
    "↑": ("^", 0),
    "←": ("_", 0),
}
# A host needs its own Shift key to reach some signs, so their shifted graphics live elsewhere.
_ALT_STAND_INS = {"=": "+", "[": "@", "]": "*", "/": "\\"}
_CONTROL_SIGNS = {"@": 0, "_": 6, ":": 27, "\\": 28, ";": 29, "^": 30, "=": 31}


class Key(NamedTuple):
    """A key of the C128, with the modifiers that are down.

    The name is one from `_MATRIX`, or any other character that PETSCII has.
    """

    name: str
    modifiers: int = 0

    @property
    def matrix_code(self) -> int | None:
        return _MATRIX.index(self.name) if self.name in _MATRIX else None

    @property
    def is_letter(self) -> bool:
        return len(self.name) == 1 and "a" <= self.name <= "z"

    def petscii(self, lower_case: bool = False) -> int | None:
        """What the key types, if anything."""
        name, modifiers = self
        if len(name) > 1:
            codes = _NAMED.get(name)
            return codes[bool(modifiers & (SHIFT | COMMODORE))] if codes else None
        if name not in _MATRIX:
            return from_unicode(name, lower_case)
        if modifiers & CONTROL:
            return _CONTROL_SIGNS.get(name, _spelt("ctrl", name))
        if modifiers & COMMODORE and (code := _spelt("cbm", name)):
            return code
        if not modifiers & (SHIFT | COMMODORE):
            return ord(name.upper())
        signs = (sign for sign, key in _SHIFTED_SIGNS.items() if key == name)
        return _spelt("shift", name) or ord(next(signs, name))


def _spelt(modifier: str, name: str) -> int | None:
    """Listings name the keys that type graphics and colours, so their table has the codes."""
    codes = escape_keys(f"{{{modifier}-{name}}}".replace("\\", "pound"))
    return codes[0] if codes else None


def key_for(char: str) -> Key:
    """The key that types a character."""
    if char in _STAND_INS:
        return Key(*_STAND_INS[char])
    if char in _SHIFTED_SIGNS:
        return Key(_SHIFTED_SIGNS[char], SHIFT)
    return Key(char.lower(), SHIFT) if "A" <= char <= "Z" else Key(char)


def key_with_alt(char: str) -> Key:
    """Alt is the Commodore key. With a capital it gives the key's other graphic."""
    if char in _ALT_STAND_INS:
        return Key(_ALT_STAND_INS[char], SHIFT)
    key = key_for(char)
    return key if key.modifiers else Key(key.name, COMMODORE)


def key_with_control(char: str) -> Key:
    return Key(key_for(char).name, CONTROL)


def function_key(number: int) -> Key:
    """F1 to F8. The even ones are shifted."""
    return Key(f"f{number}") if number % 2 else Key(f"f{number - 1}", SHIFT)
