"""The task manager, which owns all background work of a session.

There are two kinds of task. One that is submitted to a `TaskSlot` is replaced by the next one
submitted there. One that is started by `TaskManager.start_write` runs to its end unless the user
cancels it. Both are cancelled in one way: their next call of `progress.advance` or
`progress.check_cancelled` raises.
"""

import os
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Qt, Signal

from bneditor import progress
from bneditor.errors import Error
from bneditor.formats.disk import get_file_signature

# A result that arrives within this time is painted in the same frame as the click.
SYNC_TIMEOUT_SECONDS = 0.008

# A generator that runs on the main thread. A bare `yield` lets the window paint a frame, and
# `yield from run_in_background(work)` runs `work` on a worker thread.
type Steps[T] = Generator[Callable[[], object] | None, Any, T]


def run_in_background[T](work: Callable[[], T]) -> Steps[T]:
    """Within the steps of a write, run `work` on a worker thread and return its result."""
    result: T = yield work
    return result


class Task:
    """The state that a task shares with its worker thread."""

    def __init__(self, label: str) -> None:
        self.label = label  # for display only
        self.progress = 0.0
        self.cancelled = False
        self.future: Future[Any] | None = None

    def run[T](self, work: Callable[[], T]) -> T:
        with progress.cancellable(self._raise_if_cancelled), progress.reporting(self._set_progress):
            return work()

    def _raise_if_cancelled(self) -> None:
        if self.cancelled:
            raise CancelledError

    def _set_progress(self, fraction: float) -> None:
        self.progress = fraction


class TaskSlot(QObject):
    """Runs one task at a time: a newer task cancels the current one, whose result is dropped."""

    changed = Signal()  # a labelled task that outlasted its `sync_timeout` began or ended

    def __init__(self, manager: TaskManager, executor: ThreadPoolExecutor) -> None:
        super().__init__(manager)
        self._manager = manager
        self.executor = executor
        self.task: Task | None = None
        self._callbacks: tuple[Callable[[Any], object], Callable[[Error], object]] | None = None
        self._announced_task: Task | None = None

    @property
    def busy(self) -> bool:
        return self.task is not None

    def submit[T](
        self,
        work: Callable[[], T],
        on_done: Callable[[T], object],
        on_failed: Callable[[Error], object],
        *,
        label: str = "",
        sync_timeout: float = SYNC_TIMEOUT_SECONDS,
    ) -> Task:
        """Run `work` on a worker thread, in place of the current task.

        Unless the task is cancelled, either `on_done` gets the result or `on_failed` gets the
        error, on the main thread: before this returns, if `work` ends within `sync_timeout`
        seconds. `work` must not touch Qt objects. `label` is the text beside a progress bar.
        """
        self._drop_task()
        task = Task(label)
        if self._manager.is_shut_down:
            return task
        self.task, self._callbacks = task, (on_done, on_failed)
        task.future = self.executor.submit(task.run, work)
        if wait([task.future], sync_timeout).done:
            self.deliver_result()
        else:
            task.future.add_done_callback(self._manager.notify_finished)
            self._announce_task()
        return task

    def cancel(self) -> None:
        self._drop_task()
        self._announce_task()

    def deliver_result(self) -> None:
        """Call back if the current task has ended."""
        future = self.task.future if self.task else None
        if future is None or self._callbacks is None or not future.done():
            return
        on_done, on_failed = self._callbacks
        self.cancel()
        try:
            result = future.result()
        except Exception as exception:
            on_failed(_convert_to_error(exception))
        else:
            on_done(result)

    def _drop_task(self) -> None:
        if self.task is not None and self.task.future is not None:
            self.task.cancelled = True
            self.task.future.cancel()
        self.task = self._callbacks = None

    def _announce_task(self) -> None:
        labelled_task = self.task if self.task and self.task.label else None
        if labelled_task is not self._announced_task:
            self._announced_task = labelled_task
            self.changed.emit()


class WriteTask(Task):
    """An export, from the choice of its `paths` until they are replaced."""

    def __init__(self, manager: TaskManager, paths: Sequence[Path], steps: Steps[None]) -> None:
        self.file_names = " and ".join(path.name for path in paths)
        super().__init__(f"Writing {self.file_names}…")
        self.manager = manager
        self.steps = steps
        self.paths = paths
        self.real_paths = {os.path.realpath(path).casefold() for path in paths}
        self.executor = ThreadPoolExecutor(1)
        self._signatures: list[object] = []

    def record_files(self) -> None:
        self._signatures = [get_file_signature(path) for path in self.paths]

    def describe_files(self) -> str:
        """State what has become of each file since `record_files`."""
        sentences = []
        for path, signature in zip(self.paths, self._signatures, strict=True):
            if get_file_signature(path) != signature:
                sentences.append(f"{path.name} was replaced.")
            elif signature is None:
                sentences.append(f"{path.name} was not created.")
            else:
                sentences.append(f"The older {path.name} is unchanged.")
        return " ".join(sentences)


class TaskManager(QObject):
    writes_changed = Signal()  # a write was added or has ended; sent after its outcome
    write_failed = Signal(str, str)  # a heading, and the cause with the state of the files
    write_cancelled = Signal(str)  # a message with the state of the files
    shutting_down = Signal()  # owners of timers and locks release them now
    _future_finished = Signal()

    # Of every window, oldest first, because two windows may write to one path.
    all_writes: ClassVar[list[WriteTask]] = []

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_shut_down = False
        self._slots: list[TaskSlot] = []
        self._notify_lock = threading.Lock()  # after `shut_down`, this object may be destroyed
        self._future_finished.connect(self._deliver_results, Qt.ConnectionType.QueuedConnection)

    @property
    def writes(self) -> list[WriteTask]:
        """This manager's running and queued writes, oldest first."""
        return [write for write in self.all_writes if write.manager is self]

    def create_slot(self, same_thread_as: TaskSlot | None = None) -> TaskSlot:
        """Create a slot for one concern. Its tasks queue behind those of `same_thread_as`."""
        executor = same_thread_as.executor if same_thread_as else ThreadPoolExecutor(1)
        self._slots.append(TaskSlot(self, executor))
        return self._slots[-1]

    def start_write(self, paths: Sequence[Path], steps: Steps[None]) -> None:
        """Run `steps` once every earlier write to any of `paths` has ended.

        The last background step must be the one that replaces the files, and the code after it
        reports success. Failure and cancellation are reported by this manager's signals. `steps`
        may start late, so it must take the model as an argument and not read it from the session.
        """
        self.all_writes.append(WriteTask(self, paths, steps))
        self.writes_changed.emit()
        self._start_unblocked_writes()

    def cancel_write(self, write: WriteTask) -> None:
        """For the user's Cancel only. A write that has replaced its files still succeeds."""
        write.cancelled = True
        if write.future is None:
            write.record_files()
            self._resume_write(write)

    def finish_writes(self) -> None:
        """Block until this manager's writes have ended, without the event loop."""
        while self.writes:
            oldest = self.all_writes[0]
            if oldest.future is None:
                self._start_unblocked_writes()
            else:
                wait([oldest.future])
                oldest.manager._resume_write(oldest)

    def shut_down(self) -> None:
        """Finish the writes, cancel all other tasks and release the threads."""
        self.finish_writes()
        with self._notify_lock:
            self.is_shut_down = True
        self.shutting_down.emit()
        for slot in self._slots:
            slot.blockSignals(True)
            slot.cancel()
            slot.executor.shutdown(wait=False)

    def notify_finished(self, _: Future[Any]) -> None:
        """Schedule the delivery of results. Called on any thread."""
        with self._notify_lock:
            if not self.is_shut_down:
                self._future_finished.emit()

    def _deliver_results(self) -> None:
        for slot in self._slots:
            slot.deliver_result()
        for write in self.writes:
            if write in self.all_writes and write.future is not None and write.future.done():
                self._resume_write(write)

    def _start_unblocked_writes(self) -> None:
        paths_in_use: set[str] = set()
        for write in self.all_writes:
            if write.future is None and paths_in_use.isdisjoint(write.real_paths):
                write.record_files()
                write.manager._submit_step(write, None)
            paths_in_use |= write.real_paths

    def _submit_step(self, write: WriteTask, work: Callable[[], object] | None) -> None:
        write.future = write.executor.submit(write.run, work or progress.check_cancelled)
        write.future.add_done_callback(self.notify_finished)

    def _resume_write(self, write: WriteTask) -> None:
        try:
            if write.future is None:  # cancelled while it was queued
                raise CancelledError
            work = write.steps.send(write.future.result())
            if write.cancelled:
                raise CancelledError
        except StopIteration:
            pass
        except CancelledError:
            self.write_cancelled.emit(f"The export was cancelled. {write.describe_files()}")
        except Exception as exception:
            detail = f"{_convert_to_error(exception)}\n\n{write.describe_files()}"
            self.write_failed.emit(f"The export of {write.file_names} failed.", detail)
        else:
            self._submit_step(write, work)
            return
        write.steps.close()  # here, so that its Qt objects are destroyed on the main thread
        write.executor.shutdown(wait=False)
        self.all_writes.remove(write)
        self._start_unblocked_writes()
        self.writes_changed.emit()


def _convert_to_error(exception: Exception) -> Error:
    """Turn `exception` into an `Error` for the user, and report it if it is unexpected."""
    if isinstance(exception, Error):
        return exception
    if isinstance(exception, MemoryError):
        return Error("This computer does not have enough free memory for that.")
    # Raising would leave the caller waiting, and old numbers on the screen.
    sys.excepthook(type(exception), exception, exception.__traceback__)
    return Error("bneditor met a fault of its own.")
