"""Writes samples to a WAV, FLAC, OGG or MP3 file as they come."""

import shutil
import struct
import wave
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import BinaryIO

from c128basic.errors import InputError
from c128basic.files import atomic_write
from c128basic.music.sheet.words import one_line
from c128basic.music.style import Style
from c128basic.synth.timeline import Samples, to_pcm

Sink = Callable[[Samples], None]  # for stereo, it takes a column for each side

_MP3_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)
_WAV_MOST_BYTES = 2**32 - 4096  # its header counts in 32 bits, and the tags need some
_LONGEST_TAG = 250  # characters


def audio_file(path: Path, style: Style) -> AbstractContextManager[Sink]:
    """16 bits where that applies. The file appears when the block ends well."""
    suffix = path.suffix.lower()
    if suffix == ".wav":
        return _wav_file(path, style)
    if suffix == ".mp3" and style.rate not in _MP3_RATES:
        rates = ", ".join(map(str, _MP3_RATES))
        raise InputError(f"{path}: MP3 has no rate of {style.rate} Hz; it has {rates}")
    try:
        import soundfile
    except (ImportError, OSError):
        raise InputError(
            f"{path}: {suffix[1:].upper()} needs the soundfile package (pip install soundfile); "
            "WAV needs nothing"
        ) from None
    return _compressed_file(soundfile, path, style)


def longest_wav_seconds(style: Style) -> float:
    return _WAV_MOST_BYTES / (2 * _channels(style) * style.rate)


def wav_too_long(name: object) -> InputError:
    return InputError(f"{name}: too long for a WAV file, which ends at 4 GB; use FLAC")


@contextmanager
def wav_stream(stream: BinaryIO, style: Style, name: object = "the sound") -> Iterator[Sink]:
    def write(samples: Samples) -> None:
        if file.tell() + len(samples) > longest_wav_seconds(style) * style.rate:
            raise wav_too_long(name)
        file.writeframesraw(to_pcm(samples))

    with wave.open(stream, "wb") as file:
        file.setparams((_channels(style), 2, style.rate, 0, "NONE", ""))
        yield write
        count = file.tell()
    # The wave module knows no tags, so their chunks go after the samples.
    if chunks := _tag_chunk(style) + (_loop_chunk(style.rate, count) if style.loop else b""):
        stream.write(chunks)
        size = stream.tell()
        stream.seek(4)
        stream.write(struct.pack("<I", size - 8))


@contextmanager
def _wav_file(path: Path, style: Style) -> Iterator[Sink]:
    with atomic_write(path) as stream, wav_stream(stream, style, path) as write:
        yield write


def _tag_chunk(style: Style) -> bytes:
    tags = ((b"INAM", _tag(style.title)), (b"IART", _tag(style.author)))
    fields = b"".join(_chunk(kind, text.encode() + b"\0") for kind, text in tags if text)
    return fields and _chunk(b"LIST", b"INFO" + fields)


def _loop_chunk(rate: int, count: int) -> bytes:
    """Tells samplers and game engines to repeat all samples, forwards and without end."""
    sampler = (0, 0, 10**9 // rate, 60, 0, 0, 0, 1, 0)
    return _chunk(b"smpl", struct.pack("<15I", *sampler, 0, 0, 0, count - 1, 0, 0))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)


@contextmanager
def _compressed_file(soundfile: ModuleType, path: Path, style: Style) -> Iterator[Sink]:
    is_mp3 = path.suffix.lower() == ".mp3"
    tags = {} if is_mp3 else {"title": _tag(style.title), "artist": _tag(style.author)}
    with (
        atomic_write(path) as stream,
        _after_id3(stream, style) if is_mp3 else nullcontext(stream.name) as name,
    ):
        # By name, because libsndfile cannot pass on the errors of a Python file.
        try:
            with soundfile.SoundFile(
                name, "w", style.rate, _channels(style), format=path.suffix[1:]
            ) as file:
                for field, text in tags.items():
                    if text:
                        setattr(file, field, text)
                yield file.write
        except soundfile.LibsndfileError as error:
            raise InputError(f"{path}: could not be written: {error.error_string}") from None


@contextmanager
def _after_id3(stream: BinaryIO, style: Style) -> Iterator[str]:
    """The name of a file that is then copied behind an ID3v2.3 tag.

    libsndfile would mark its tag as Latin-1 and fill it with UTF-8, which garbles "Dvořák".
    """
    frames = b""
    for kind, text in ((b"TIT2", _tag(style.title)), (b"TPE1", _tag(style.author))):
        if text:
            data = b"\1" + text.encode("utf-16")
            frames += struct.pack(">4sI2x", kind, len(data)) + data
    if frames:
        stream.write(b"ID3\3\0\0\0\0" + bytes(divmod(len(frames), 128)) + frames)
    with TemporaryDirectory() as folder:
        sound = Path(folder, "sound.mp3")
        yield str(sound)
        with sound.open("rb") as file:
            shutil.copyfileobj(file, stream)


def _tag(text: str) -> str:
    return one_line(text)[:_LONGEST_TAG]


def _channels(style: Style) -> int:
    return 2 if style.pan else 1
