"""What the language core costs, fitted by least squares to loops timed on the real ROMs."""

import re
from math import floor, log10

STATEMENT = 330
NEW_LINE = 130
TEXT_BYTE = 45
SPACE = 25
SKIPPED_BYTE = 45
LINE_DIGIT = 100
LINE_SEARCHED = 170
SEARCHED_BYTE = 80  # for LOOP or BEND
DATA_STATEMENT = 150

VARIABLE = 500
EARLIER_VARIABLE = 75
EARLIER_ARRAY = 150
ARRAY = 1500
FURTHER_SUBSCRIPT = 1000
NEW_VARIABLE = 600
MOVED_BYTE = 40  # arrays make room for a new variable
CLEARED_BYTE = 11

BRACKETS = 300
ARGUMENT = 300
NUMBER = 300
FIRST_DIGIT = 500
FURTHER_DIGIT = 1100
DECIMAL_PLACE = 3300
FRACTIONAL_MULTIPLIER = 1500
STRING_LITERAL = 700
STRING_BYTE = 80
STORED_BYTE = 60
FORMATTED = 5000
FORMATTED_ZERO = 900
SCALED_UP = 700
SCALED_FRACTION = 2500
ON_ENTRY = 400

# By the name of the opcode, or of the primitive that APPLY calls.
# fmt: off
OPERATIONS = {
    "STORE": 500, "FOR": 2000, "NEXT": 1100, "IF": 200, "GOTO": 300, "GOSUB": 600, "RETURN": 500,
    "ON": 500, "DO": 400, "LOOP": 400, "FN": 1500, "COMPARE": 1000, "COMPARE_STRINGS": 1500,
    "+": 600, "-": 650, "MULTIPLY": 1500, "/": 3300, "^": 58000, "NEGATE": 300,
    "AND": 1500, "OR": 1500, "NOT": 700, "XOR": 900, "BYTE": 400, "WORD": 400, "INTEGER": 400,
    "SGN": 700, "INT": 1500, "ABS": 500, "RND": 4000, "SQR": 56000, "LOG": 25000, "EXP": 28000,
    "SIN": 29000, "COS": 30000, "TAN": 55000, "ATN": 48000,
    "JOIN": 1500, "LEN": 800, "ASC": 900, "VAL": 3000, "STR$": 12000, "CHR$": 900, "HEX$": 1200,
    "DEC": 1500, "LEFT$": 1500, "RIGHT$": 1500, "MID$": 1700, "INSTR": 3000, "FUNCTION": 400,
}
# fmt: on

POWER_ON = 3_000_000
PROMPT = 1000
CRUNCHED_BYTE = 4000
FIELD = 900  # READ, INPUT and GET, for each variable
GOT_KEY = 1200
USING_BYTE = 500
PRINTED_BYTE = 100

_QUOTED = re.compile(rb'"[^"]*"?')


def reading(text: bytes) -> int:
    """Fetching a statement's text, strings aside."""
    unquoted = _QUOTED.sub(b"", text)
    spaces = unquoted.count(b" ")
    return TEXT_BYTE * (len(unquoted) - spaces) + SPACE * spaces


def formatting(value: float) -> int:
    """Number to text: it is scaled to nine digits, a power of ten at a time."""
    if not value:
        return FORMATTED_ZERO
    size = abs(value)
    scalings = 8 - floor(log10(size * 1e9 if size < 1 else size))
    scaling = SCALED_UP * scalings if scalings >= 0 else DECIMAL_PLACE * -scalings
    return FORMATTED + scaling + (SCALED_FRACTION if size < 1 else 0)


def number(text: bytes) -> int:
    """Text to number: a multiplication for each digit, and a division for each decimal place."""
    mantissa, _, exponent = text.replace(b" ", b"").partition(b"E")
    whole, _, fraction = mantissa.strip(b"+-").partition(b".")
    digits = len((whole + fraction).lstrip(b"0"))
    if not digits:
        return NUMBER
    power = int(exponent[:3]) if exponent.strip(b"+-") else 0
    power -= len(fraction)
    scaling = -power * DECIMAL_PLACE if power < 0 else power * FURTHER_DIGIT // 3
    return NUMBER + FIRST_DIGIT + FURTHER_DIGIT * (digits - 1) + scaling
