"""The XML of a MusicXML file, which in an .mxl file is inside a zip archive."""

import io
import zipfile
import zlib
from xml.etree import ElementTree
from xml.parsers import expat

from c128basic.errors import InputError
from c128basic.listing.decoding import decode_text
from c128basic.music.formats import LARGEST_MEGABYTES, TOO_LARGE

_INDEX = "META-INF/container.xml"
_MEMBER = "score.musicxml"
_INDEX_TEXT = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<container><rootfiles><rootfile full-path="{_MEMBER}"/></rootfiles></container>
"""


class ScoreXml:
    def __init__(self, data: bytes, name: str) -> None:
        data, self._name = _unpacked(data, name) if data.startswith(b"PK") else (data, name)
        # Not by its declaration, which stays the same when an editor saves it in another encoding.
        self._text = decode_text(data)
        self.root = _parsed(self._text, self._name)
        self._elements = list(self.root.iter())  # as in the file, whatever is taken out later
        if self.root.tag == "score-timewise":
            cause = "this is timewise MusicXML; save it as the usual partwise kind"
            raise InputError(f"{self.place(self.root)}: {cause}")
        if self.root.tag != "score-partwise":
            cause = "not MusicXML, which starts with <score-partwise>"
            raise InputError(f"{self.place(self.root)}: {cause}")

    def place(self, element: ElementTree.Element) -> str:
        """The file, line and column. ElementTree does not keep them, so the file is read again."""
        parser, starts = expat.ParserCreate(), []
        parser.StartElementHandler = lambda *_: starts.append(
            (parser.CurrentLineNumber, parser.CurrentColumnNumber)
        )
        parser.Parse(self._text.lstrip(), True)
        places = dict(zip(self._elements, starts, strict=False))
        return _place(self._text, self._name, *places.get(element, starts[0]))


def packed(xml: bytes) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.recordare.musicxml", zipfile.ZIP_STORED)
        archive.writestr(_INDEX, _INDEX_TEXT)
        archive.writestr(_MEMBER, xml)
    return data.getvalue()


def _parsed(text: str, name: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"{_place(text, name, *error.position)}: damaged XML: {cause}") from None


def _place(text: str, name: str, line: int, column: int) -> str:
    """The parser does not see empty lines at the start, which XML forbids and people add."""
    line += text[: len(text) - len(text.lstrip())].count("\n")
    return f"{name}:{line}:{column + 1}"


def _unpacked(data: bytes, name: str) -> tuple[bytes, str]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [each for each in archive.namelist() if each.endswith("xml")]
            if _INDEX in members:
                index = _parsed(decode_text(_member(archive, _INDEX, name)), f"{name}:{_INDEX}")
                listed = [each.get("full-path", "") for each in index.iterfind(".//{*}rootfile")]
                members = [each for each in listed + members if each in members and each != _INDEX]
            if not members:
                raise InputError(f"{name}: this archive holds no score")
            return _member(archive, members[0], name), f"{name}:{members[0]}"
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"{name}: the archive is damaged or locked: {error}") from None


def _member(archive: zipfile.ZipFile, member: str, name: str) -> bytes:
    if archive.getinfo(member).file_size >= TOO_LARGE:
        raise InputError(f"{name}: too large: it unpacks to over {LARGEST_MEGABYTES} MB")
    with archive.open(member) as file:
        return file.read(TOO_LARGE)
