"""Keeping a copy of unsaved work, in a folder of the program's own, for after a crash."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from bneditor.errors import Error
from bneditor.formats import recovery
from bneditor.formats.disk import SaveError, leftovers, write_whole
from bneditor.model.snapshot import Model
from bneditor.progress import check_cancelled
from bneditor.teaching.redaction import prepare_for_saving
from bneditor.ui.state.document import Origin, Revision
from bneditor.ui.state.locks import hold, lock_at
from bneditor.ui.state.session import Same, Session

# It waits for a pause, so as not to compete with a click for the interpreter, but not for long.
PAUSE_MS, LONGEST_MS = 1000, 5000
_REST = 10  # times as long as the last copy took, which matters only for huge models
_LAST_WAIT = 30  # seconds
_SUFFIX = ".unsaved"


class Copy:
    """A file of unsaved work, which belongs to the window that holds its lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = lock_at(path.with_suffix(".lock"))

    def claim(self) -> bool:
        return hold(self._lock)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        with suppress(OSError):  # it is offered once more, which loses nothing
            for each in (self.path, *leftovers(self.path)):
                each.unlink(missing_ok=True)
        self.release()


def abandoned(folder: Path) -> Iterator[Copy]:
    """The copies that no window holds, each claimed as it is given."""
    with suppress(OSError):
        for path in sorted(_shelf(folder).glob(f"*{_SUFFIX}"), reverse=True):
            if (copy := Copy(path)).claim():
                if path.exists():
                    yield copy
                else:  # its window has just closed
                    copy.release()


def _shelf(folder: Path) -> Path:
    return folder / "unsaved"


class Autosave(QObject):
    changed = Signal()  # it began to fail, or works again

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._document = session.document
        self._copy: Copy | None = None
        self._kept: object = None  # what the copy is of
        self._writing = threading.Lock()  # so that a discarded copy cannot come back
        self._slot = session.tasks.create_slot()
        self.failure = ""
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._latest = QTimer(self, singleShot=True, interval=LONGEST_MS)
        self._pause.timeout.connect(self.keep)
        self._latest.timeout.connect(self.keep)
        self._document.revised.connect(self._schedule)
        session.typing.connect(self._schedule)
        self._document.filed.connect(self.keep)
        self._document.replaced.connect(self.discard)
        session.tasks.shutting_down.connect(self._shut_down)

    def _schedule(self) -> None:
        self._pause.start()
        if not self._latest.isActive():
            self._latest.start()

    def keep(self, at_once: bool = False) -> None:
        """Bring the copy up to date: in the background, unless the process is about to end."""
        self._pause.stop()
        self._latest.stop()
        session, revision, origin = self._session, self._document.revision, self._document.origin
        state = (Same(revision), origin, session.typed)
        if not (self._document.modified or session.typed):
            self.discard()
        elif self._slot.busy and not at_once:
            self._schedule()
        elif state != self._kept:
            name = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}{_SUFFIX}"
            self._copy = self._copy or Copy(_shelf(session.preferences.folder) / name)
            self._copy.claim()  # if that fails, so does writing, and with a cause
            model = session.typed(session.model_to_save) if session.typed else session.model_to_save
            work = partial(self._write, self._copy.path, _label(revision, origin), model)
            timeout = _LAST_WAIT if at_once else 0
            self._slot.submit(work, partial(self._done, state), self._fail, sync_timeout=timeout)

    @property
    def up_to_date(self) -> bool:
        return not (self._pause.isActive() or self._latest.isActive() or self._slot.busy)

    def _write(self, path: Path, label: recovery.Label, model: Model) -> float:
        start = time.thread_time()
        data = recovery.encode(label, prepare_for_saving(model, check_cancelled))
        with self._writing:
            check_cancelled()
            write_whole(path, data)
        return time.thread_time() - start

    def _done(self, state: object, seconds: float) -> None:
        self._kept = state
        self._latest.setInterval(max(LONGEST_MS, round(1000 * _REST * seconds)))
        self._report("")

    def _fail(self, error: Error) -> None:
        self._report(error.cause if isinstance(error, SaveError) else str(error))
        if not self._latest.isActive():
            self._latest.start()  # to try again

    def _report(self, failure: str) -> None:
        if failure != self.failure:
            self.failure = failure
            self.changed.emit()

    def restore(self, copy: Copy, label: recovery.Label, model: Model) -> None:
        """The copy becomes this window's, so it outlasts a second crash."""
        path = None if label.path is None else Path(label.path)
        origin = Origin(label.name, path, label.is_native, digest=label.digest)
        self._document.open_unsaved(model, origin)
        self.discard()
        self._copy = copy

    def discard(self) -> None:
        self._slot.cancel()
        if self._copy is not None:
            with self._writing:
                self._copy.discard()
        self._copy = self._kept = None
        self._report("")

    def _shut_down(self) -> None:
        """The window closes, with its work saved or given up."""
        self._document.revised.disconnect(self._schedule)
        self._session.typing.disconnect(self._schedule)
        self._document.filed.disconnect(self.keep)
        self._pause.stop()
        self._latest.stop()
        self.discard()


def _label(revision: Revision, origin: Origin) -> recovery.Label:
    data = revision.model.data
    return recovery.Label(
        origin.name,
        None if origin.path is None else str(origin.path),
        origin.is_native,
        origin.digest,
        data.source if data and not data.saved else None,
    )
