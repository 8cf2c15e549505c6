"""Bytes to text, for files as editors, web pages and old systems leave them."""

import codecs
import re
from pathlib import Path

from c128basic.errors import InputError
from c128basic.listing.escapes import escape_for

LARGEST_FILE = 2 * 1024 * 1024  # 64 KB of program, with every byte a long escape, is half of this

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
PADDING = "\x1a\0"  # what old systems and transfers leave at the end of a file
_SAMPLE = 256


def read_limited(path: Path) -> bytes:
    """A file's bytes; one that is too large to be a program is refused without reading it all."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    check_size(data, str(path))
    return data


def check_size(data: bytes, name: str) -> None:
    if len(data) > LARGEST_FILE:
        raise InputError(f"{name}: too large for a listing: the limit is {LARGEST_FILE >> 20} MB")


def is_text(data: bytes) -> bool:
    """A tokenised program starts with a control code, or soon has a zero; text does neither."""
    if _marked_encoding(data):
        return True
    start = data.rstrip(PADDING.encode())[:_SAMPLE]
    return bool(start) and 0 not in start and not re.match(rb"(?s).{0,2}[\0-\x08\x0e-\x1f]", start)


def decode_text(data: bytes) -> str:
    """The text, with plain line feeds and spaces, and without marks or padding."""
    text = re.sub("\r\r?\n|\r", "\n", _decode(data))
    if set(PADDING) & set(text[-2:]):
        text = text.rstrip(PADDING + "\n") + "\n"
    if not text.isascii():
        text = re.sub("(?<=[A-Za-z])[\u0300-\u036f]+", "", text)  # accents as macOS stores them
        text = re.sub("[\u2028\u2029]", "\n", text)
        text = re.sub("[\u00a0\u2000-\u200a\u202f\u205f\u3000]", " ", text)
        text = re.sub("[\u00ad\u200b-\u200f\u2060\ufeff]", "", text)
    return text


def decode_listing(data: bytes) -> str:
    """As `decode_text`, but a program that a C128 listed to a file is PETSCII, and not Latin-1."""
    is_petscii = b"\r" in data and not re.search(rb"[\na-z]", data) and not _is_unicode(data)
    if is_petscii:
        data = re.sub(rb"[\x80-\xff]", lambda code: escape_for(code[0][0]).encode(), data)
    return decode_text(data)


def _is_unicode(data: bytes) -> bool:
    return bool(_marked_encoding(data)) or data.decode("utf-8", "ignore").encode() == data


def _marked_encoding(data: bytes) -> str | None:
    """The encoding that a byte order mark names, or that the zeros of UTF-16 betray."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if re.match(rb"(?:[\t-~]\0){4}", data):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(?:\0[\t-~]){4}", data) else None


def _decode(data: bytes) -> str:
    if encoding := _marked_encoding(data):
        return data.decode(encoding, errors="replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    # Windows has punctuation from $80 to $9F. Straight after a quote, $93 is PETSCII's CLR.
    if '"\x93' in text:
        return text
    return text.translate(
        {code: bytes([code]).decode("cp1252", "ignore") or code for code in range(0x80, 0xA0)}
    )
