"""SID writes as a PSID file of version 2, in which each write happens in its frame."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from unicodedata import normalize

from c128basic.chips.sid.chip import CONTROLS, REGISTERS_AT_READY, Write
from c128basic.chips.sid.waveforms import GATE
from c128basic.clock import FRAME_CYCLES
from c128basic.errors import InputError
from c128basic.music.looping import find_loop, tick_phase
from c128basic.music.psid import player
from c128basic.music.psid.pairing import PAIR_BYTES, paired
from c128basic.music.sheet.words import one_line
from c128basic.music.style import Style

# Its mark, version, own size, the addresses to load, start and call, the number of songs and the
# first of them, what times the calls (0 is the frame), three texts, and flags.
_HEADER = struct.Struct(">4s7HI32s32s32sH4x")
_VIDEO_FLAGS = {"pal": 0x04, "ntsc": 0x08}
_CHIP_FLAGS = {"6581": 0x10, "8580": 0x20}
_UNKNOWN = "<?>"  # as SID collections write it
_MOST_IN_A_FRAME = 80  # the player has no time for more writes
_LONGEST_WAIT = 255


def psid_bytes(writes: Sequence[Write], end: int, style: Style, name: str) -> bytes:
    """The music lasts until cycle `end`, unless it loops. `name` is for an error message."""
    frame = FRAME_CYCLES[style.video]
    writes = [
        (cycle, register, value if _is_heard(register, style) else value & ~GATE)
        for cycle, register, value in writes
    ]
    at_ready = [(0, register, value) for register, value in enumerate(REGISTERS_AT_READY)]
    if style.loop:
        loop = find_loop(writes, style)
        once = list(_symbols(at_ready + loop.opening, frame, name))
        turn = [*_symbols(loop.turn, frame, name, loop.cycles // frame)]
    else:
        shift = -tick_phase(writes, frame) % frame
        controls = {register: value for _, register, value in writes if register in CONTROLS}
        end = max(end, writes[-1][0] if writes else 0)
        closing = [(end, register, value & ~GATE) for register, value in controls.items()]
        shifted = ((cycle + shift, at, value) for cycle, at, value in chain(writes, closing))
        once = list(_symbols(chain(at_ready, shifted), frame, name))
        turn = [player.WAIT | _LONGEST_WAIT]
    return _header(style) + _image(once, turn, name)


def _is_heard(register: int, style: Style) -> bool:
    return register not in CONTROLS or style.voice in (None, CONTROLS.index(register) + 1)


def _symbols(writes: Iterable[Write], frame: int, name: str, frames: int = 0) -> Iterator[int]:
    """They go on waiting until so many `frames` have passed."""
    now = 0
    last: dict[int, int] = {}
    for number, group in groupby(writes, key=lambda write: write[0] // frame):
        yield from _waits(number - now)
        now, count = number, 0
        for _, register, value in group:
            if last.get(register) != value or register in CONTROLS:
                last[register], count = value, count + 1
                yield player.WRITE | register << 8 | value
        if count > _MOST_IN_A_FRAME:
            raise InputError(
                f"{name}: frame {number} has {count} writes to the SID, as sampled sound does, "
                f"and a .sid file has time for {_MOST_IN_A_FRAME}; use WAV"
            )
    yield from _waits(frames - now)


def _waits(frames: int) -> Iterator[int]:
    for left in range(frames, 0, -_LONGEST_WAIT):
        yield player.WAIT | min(left, _LONGEST_WAIT)


def _image(once: list[int], turn: list[int], name: str) -> bytes:
    """The load address, the player, the pairs, and the two rows."""
    (once, turn), pairs = paired(
        [once, turn], player.MUSIC_ADDRESS, player.END_ADDRESS, player.DEEPEST
    )
    start = player.MUSIC_ADDRESS + PAIR_BYTES * len(pairs)
    music = [*chain.from_iterable(pairs), *once, *turn, player.REPEAT]
    room = player.END_ADDRESS - player.MUSIC_ADDRESS
    if 2 * len(music) > room:
        raise InputError(
            f"{name}: the music takes {2 * len(music):,} bytes, and a .sid file holds {room:,}"
        )
    code = player.player_code(start, start + 2 * len(once))
    return struct.pack(f"<H{len(code)}s{len(music)}H", player.LOAD_ADDRESS, code, *music)


def _header(style: Style) -> bytes:
    texts = (style.title, style.author, "")
    return _HEADER.pack(
        *(b"PSID", 2, _HEADER.size),
        *(0, player.INIT_ADDRESS, player.PLAY_ADDRESS),  # 0: the load address comes with the data
        *(1, 1, 0),
        *map(_header_text, texts),
        _VIDEO_FLAGS[style.video] | _CHIP_FLAGS[style.chip],
    )


def _header_text(text: str) -> bytes:
    """A letter that Windows-1252 lacks loses its accent."""
    letters = (
        char.encode("cp1252", "ignore") or normalize("NFKD", char)[0].encode("cp1252", "replace")
        for char in normalize("NFC", one_line(text) or _UNKNOWN)
    )
    return b"".join(letters)[:31]
