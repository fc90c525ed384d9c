"""Progress lines that follow a session's tasks."""

from bneditor.ui.kit.progress import ProgressLine
from bneditor.ui.state.tasks import TaskManager, TaskSlot


def create_progress_line(slot: TaskSlot) -> ProgressLine:
    """Create a line that shows the labelled task of `slot`, and can cancel it."""
    line = ProgressLine(lambda: slot.task.progress if slot.task else 0, slot.cancel)
    slot.changed.connect(lambda: line.follow(slot.task.label if slot.task else ""))
    return line


class WriteProgressLine(ProgressLine):
    """Shows the oldest write of `tasks`, and can cancel it."""

    def __init__(self, tasks: TaskManager) -> None:
        super().__init__(self._get_progress, self._cancel_write, "Cancel Export")
        self._tasks = tasks
        tasks.writes_changed.connect(self._update_label)
        self._update_label()

    def _get_progress(self) -> float:
        return next((write.progress for write in self._tasks.writes), 0)

    def _cancel_write(self) -> None:
        if writes := self._tasks.writes:
            self._tasks.cancel_write(writes[0])

    def _update_label(self) -> None:
        match self._tasks.writes:
            case []:
                self.follow("")
            case [write]:
                self.follow(write.label)
            case [write, *others]:
                self.follow(f"{write.label} ({len(others)} more)")
