"""Claims that other windows and processes can see, and that end with their process."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile


def lock_at(path: Path) -> QLockFile:
    """Qt frees one whose process has died, or that is old and that no process holds open."""
    with suppress(OSError):  # taking the lock then fails
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
    return QLockFile(str(path))


def hold(lock: QLockFile) -> bool:
    """Whether it is ours, now or already. It does not wait."""
    return lock.isLocked() or lock.tryLock(0)
