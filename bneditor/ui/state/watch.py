"""Noticing what happens to the open file outside this window."""

import os
from enum import Enum, auto
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, QTimer, Signal

from bneditor.formats.disk import digest, digest_at, get_file_signature
from bneditor.ui.state.document import Document
from bneditor.ui.state.locks import hold, lock_at

_WRITING_MS = 300  # another program may save in several steps


class Standing(Enum):
    SAME = auto()
    SHARED = auto()  # the same, but open in another window too
    CHANGED = auto()
    REMOVED = auto()


class FileWatch(QObject):
    """Not every disk announces changes, so `look` is also called before anything could be lost."""

    changed = Signal()

    def __init__(self, document: Document, folder: Path) -> None:
        super().__init__(document)
        self._document = document
        self._folder = folder / "open"
        self._lock: QLockFile | None = None
        self._glanced: object = None
        self._digest: str | None = None  # as it was last found
        self.standing = Standing.SAME
        self._soon = QTimer(self, singleShot=True, interval=_WRITING_MS)
        self._soon.timeout.connect(self.look)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(lambda: self._soon.start())
        self._watcher.directoryChanged.connect(lambda: self._soon.start())
        document.opened.connect(self.follow)

    def follow(self) -> None:
        """Take up the document's file, which it has just opened or saved."""
        self.stop()
        if (path := self._path) is not None:
            self._lock = lock_at(self._folder / digest(os.fsencode(os.path.realpath(path))))
        self.look()

    def stop(self) -> None:
        self._soon.stop()
        self._listen_to(None)
        if self._lock is not None:
            self._lock.unlock()
        self._lock = None

    def _listen_to(self, path: Path | None) -> None:
        """Afresh, since the watcher lets go of a file that is replaced."""
        if old := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(old)
        if path is not None:
            self._watcher.addPath(str(path))

    @property
    def _path(self) -> Path | None:
        origin = self._document.origin
        return origin.path if origin.digest else None

    def glance(self) -> None:
        """As `look`, but without reading a file whose size and date are as they were."""
        if self.standing is Standing.SHARED or get_file_signature(self._path) != self._glanced:
            self.look()

    def look(self) -> Standing:
        before, self._glanced = (self.standing, self._digest), get_file_signature(self._path)
        self.standing = self._find()
        self._document.set_file_differs(self.standing in (Standing.CHANGED, Standing.REMOVED))
        if (self.standing, self._digest) != before:
            self.changed.emit()
        return self.standing

    def _find(self) -> Standing:
        if (path := self._path) is None or self._lock is None:
            return Standing.SAME
        if not os.path.isfile(path):  # noqa: PTH113 - Path's raises for a closed folder
            self._listen_to(path.parent)  # for its return
            return Standing.REMOVED
        self._listen_to(path)
        self._digest = digest_at(path)
        if self._digest != self._document.origin.digest:
            return Standing.CHANGED
        if hold(self._lock):
            return Standing.SAME
        taken = self._lock.error() == QLockFile.LockError.LockFailedError
        return Standing.SHARED if taken else Standing.SAME
