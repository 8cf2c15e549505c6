"""What can be open on a drive's channel."""

from c128basic.drives.geometry import BLOCK_SIZE
from c128basic.drives.peripheral import END_OF_FILE, NOTHING_TO_READ
from c128basic.drives.status import DosError, Status
from c128basic.drives.volume import BLOCK_DATA, BLOCKS_PER_SIDE_SECTOR, Entry, Kind, Volume

_RETURN = b"\r"
_MOST_BLOCKS_OF_SMALL_INDEX = 6 * BLOCKS_PER_SIDE_SECTOR


class Stream:
    entry: Entry | None = None

    def read(self) -> tuple[int, int]:
        """A byte and ST."""
        return NOTHING_TO_READ

    def write(self, data: bytes) -> bool:
        """Whether the bytes were taken."""
        return False

    def flush(self) -> None:
        """Save what a real drive would have on the disk without a close."""

    def close(self) -> None:
        self.flush()


class Reader(Stream):
    def __init__(self, data: bytes, entry: Entry | None = None) -> None:
        self.entry = entry
        self._data = data
        self._position = 0

    def read(self) -> tuple[int, int]:
        if self._position >= len(self._data):
            return NOTHING_TO_READ
        self._position += 1
        return self._data[self._position - 1], END_OF_FILE * (self._position == len(self._data))


class Writer(Stream):
    """A sequential file. The disk sees nothing of it until it is closed."""

    entry: Entry

    def __init__(
        self, volume: Volume, entry: Entry, start: bytes = b"", *, replaces: bool = False
    ) -> None:
        self.entry = entry
        self.replaces = replaces
        self._volume = volume
        self._data = bytearray(start)
        self._room = (volume.blocks_free() + max(1, entry.blocks)) * BLOCK_DATA

    def write(self, data: bytes) -> bool:
        if len(self._data) + len(data) > self._room:
            raise DosError(Status.DISK_FULL)
        self._data += data
        return True

    def close(self) -> None:
        save = self._volume.replace if self.replaces else self._volume.store
        save(self.entry, bytes(self._data or _RETURN))  # the DOS has no empty files


class Records(Stream):
    """A relative file. Channels that have the same one open share `data`."""

    entry: Entry

    def __init__(self, volume: Volume, entry: Entry, length: int, data: bytearray) -> None:
        self.entry = entry
        self._volume = volume
        self._length = length
        self.data = data
        self._record = 0
        self._position = 0  # in the record
        self._overflow = False
        self._written = False  # in this PRINT#
        self._changed = False

    @staticmethod
    def unused(length: int, count: int) -> bytes:
        return b"\xff".ljust(length, b"\0") * count

    def seek(self, record: int, position: int) -> None:
        """Both count from 1, and 0 is taken for 1."""
        self._record = max(0, record - 1)
        self._position = max(0, position - 1) if position <= self._length else 0
        if not self._present:
            raise DosError(Status.RECORD_NOT_PRESENT)
        if position > self._length:
            raise DosError(Status.OVERFLOW_IN_RECORD)

    def read(self) -> tuple[int, int]:
        if not self._present:
            raise DosError(Status.RECORD_NOT_PRESENT)
        record = self.data[self._start : self._start + self._length]
        byte = record[self._position]
        self._position += 1
        # The record ends at its last byte that is not zero, unless that has been skipped.
        if self._position not in (len(record.rstrip(b"\0")) or 1, self._length):
            return byte, 0
        self._next_record()
        return byte, END_OF_FILE

    def write(self, data: bytes) -> bool:
        if not self._present:
            self._grow()
        fitting = data[: self._length - self._position]
        start = self._start + self._position
        self.data[start : start + len(fitting)] = fitting
        self._position += len(fitting)
        self._overflow |= len(fitting) < len(data)
        self._written = self._changed = True
        return True

    def end_write(self) -> bool:
        """A PRINT# has ended. Says whether it wrote a record."""
        if not self._written:
            return False
        overflow = self._overflow
        self.write(bytes(self._length - self._position))
        self._written = self._overflow = False
        self._next_record()
        if overflow:
            raise DosError(Status.OVERFLOW_IN_RECORD)
        return True

    def flush(self) -> None:
        if self._changed:
            self._changed = False
            self.entry = self._volume.store(self.entry, bytes(self.data), self._length)

    @property
    def _start(self) -> int:
        return self._record * self._length

    @property
    def _present(self) -> bool:
        return self._start < len(self.data)

    def _next_record(self) -> None:
        self._record += 1
        self._position = 0

    def _grow(self) -> None:
        """Make every record that fits in the blocks which this one needs."""
        volume, size = self._volume, self._start + self._length
        blocks = volume.blocks_for(size, Kind.SEQ)
        indexable = volume.model.super_side_sector or blocks <= _MOST_BLOCKS_OF_SMALL_INDEX
        room = volume.blocks_free() + self.entry.blocks
        if not indexable or volume.blocks_for(size, Kind.REL) > room:
            raise DosError(Status.FILE_TOO_LARGE)
        missing = (blocks * BLOCK_DATA - len(self.data)) // self._length
        self.data += self.unused(self._length, missing)


class Buffer(Stream):
    """256 bytes of the drive's memory, which the block commands fill and write out."""

    def __init__(self) -> None:
        self.data = bytearray(BLOCK_SIZE)
        self.position = 1  # byte 0 is for the length that B-W stores
        self.last = BLOCK_SIZE - 1

    def read(self) -> tuple[int, int]:
        byte = self.data[self.position]
        if self.position == self.last:
            self.position = 1
            return byte, END_OF_FILE
        self.position = (self.position + 1) % BLOCK_SIZE
        return byte, 0

    def write(self, data: bytes) -> bool:
        for byte in data:
            self.data[self.position] = byte
            self.position = (self.position + 1) % BLOCK_SIZE
        return True
