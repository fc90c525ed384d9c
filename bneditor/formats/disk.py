"""Writing a file so that no failure can damage the old one, and telling when one has changed."""

import errno
import glob
import hashlib
import os
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bneditor.errors import FileError
from bneditor.progress import check_cancelled

_ABANDONED_SECONDS = 600
_CAUSES: dict[int | None, str] = {
    errno.ENOSPC: "The disk is full",
    errno.EDQUOT: "Your share of the disk is used up",
    errno.EROFS: "The disk is read-only",
    errno.EACCES: "The folder is read-only, or another program holds the file",
    errno.ENOENT: "The folder does not exist",
}


class SaveError(FileError):
    cause: str  # as a sentence, without the path


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_at(path: Path) -> str | None:
    """None if there is no file that can be read."""
    with suppress(OSError):
        if path.is_file():  # reading a pipe would wait
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def get_file_signature(path: Path | None) -> tuple[int, int, int] | None:
    """Return a value that changes when the file is written, or None if there is no file."""
    with suppress(OSError):
        if path is not None:
            status = path.stat()
            return status.st_mtime_ns, status.st_size, status.st_ino
    return None


def write_whole(path: str | os.PathLike[str], data: bytes | Iterable[bytes]) -> None:
    """Replace the file only once the new one is complete."""
    write_files({Path(path): data})


def write_files(contents: Mapping[Path, bytes | Iterable[bytes]]) -> None:
    """Write each path's bytes, and replace no file until all the new ones are complete.

    Raises `SaveError`, which names the path and the cause.
    """
    with ExitStack() as cleanup:
        staged_files = []
        for path, data in contents.items():
            target = Path(os.path.realpath(path))
            with _convert_os_errors(path):
                parts = [data] if isinstance(data, bytes) else data
                staged_files.append((path, cleanup.enter_context(_stage(target, parts)), target))
        check_cancelled()
        for path, temporary, target in staged_files:
            with _convert_os_errors(path):
                temporary.replace(target)
            _settle(target.parent)


@contextmanager
def _convert_os_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{_CAUSES.get(error.errno, error.strerror)}."
        failure = SaveError(f"{path}: Could not save: {cause}")
        failure.cause = cause
        raise failure from error


def leftovers(target: Path) -> Iterator[Path]:
    """What writers of this file have begun and not finished."""
    return target.parent.glob(f"{glob.escape(_prefix(target))}*.tmp")


def _prefix(target: Path) -> str:
    return f".{target.name[:40]}.bneditor-"


@contextmanager
def _stage(target: Path, parts: Iterable[bytes]) -> Iterator[Path]:
    """Yield a complete temporary file beside `target`, and remove it unless it was renamed."""
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(0, "The file is read-only")
    _sweep(target)
    temporary = target.with_name(f"{_prefix(target)}{secrets.token_hex(6)}.tmp")
    file = temporary.open("xb")
    try:
        with file:
            _copy_access(target, temporary)
            for part in parts:
                check_cancelled()
                file.write(part)
            file.flush()
            os.fsync(file.fileno())
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


def _copy_access(old: Path, new: Path) -> None:
    """There may be no old file, and memory sticks and network disks may have no such notion."""
    with suppress(OSError):
        shutil.copymode(old, new)
        if hasattr(os, "chown"):
            os.chown(new, -1, old.stat().st_gid)


def _sweep(target: Path) -> None:
    """Remove what a killed writer left behind."""
    with suppress(OSError):
        for leftover in leftovers(target):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_SECONDS:
                leftover.unlink()


def _settle(folder: Path) -> None:
    """Make the new name outlast a power cut, on systems that can be asked to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
