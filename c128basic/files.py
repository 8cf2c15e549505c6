"""Replace a file in one step, so that a crash leaves the old one or the new one."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def is_writable(path: Path) -> bool:
    """The permission bits count for the superuser too: they are the write-protect tab."""
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Give a seekable file that becomes `path` when the block ends without an exception.

    An existing file keeps its permissions, and a link keeps pointing at it. What is no regular
    file, such as a pipe or /dev/null, is written directly. An `OSError` names `path`.
    """
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    if target.exists() and not is_writable(target):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    draft = target.with_name(f".c128basic-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "x+b") as stream:
            with suppress(OSError):  # a new file, or a file system without permissions
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield stream
            if not stream.closed:
                stream.flush()
                os.fsync(stream.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
