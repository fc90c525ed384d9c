"""The captions of a lesson, with their figures worked out in the background."""

from PySide6.QtCore import QObject, Signal

from bneditor.inference.engine import Engine
from bneditor.inference.inquiry import Inquiry
from bneditor.model import references
from bneditor.model.lesson import Lesson
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.notation import Notation
from bneditor.progress import check_cancelled
from bneditor.teaching.captions import Wording, wording
from bneditor.ui.state.tasks import TaskManager


class Wordings(QObject):
    """It has an engine of its own, so that clicks on the canvas never interrupt it."""

    changed = Signal()

    def __init__(self, parent: QObject, tasks: TaskManager) -> None:
        super().__init__(parent)
        self.slot = tasks.create_slot()
        self.texts: list[Wording] = []
        self._engine = Engine(Network())  # only the worker's thread uses it
        self._asked: tuple[Network, Lesson, Notation] | None = None

    def follow(self, model: Model, notation: Notation) -> None:
        network, lesson, asked = model.network, model.lesson, self._asked
        same_numbers = asked and asked[0] is network and asked[2] is notation
        if asked and same_numbers and asked[1] is lesson:
            return
        self._asked = (network, lesson, notation)
        known = {}
        if asked and same_numbers and not self.slot.busy:
            known = {id(step): text for step, text in zip(asked[1], self.texts, strict=True)}
        # An old figure must not stand in for one that is still to come.
        self.texts = [
            known.get(id(step)) or Wording(_pending(step.caption), _pending(step.answer), [])
            for step in lesson
        ]

        def work() -> list[Wording]:
            self._engine.update(network)
            inquiry = Inquiry(self._engine, check_cancelled)
            return [known.get(id(step)) or wording(inquiry, step, notation) for step in lesson]

        self.slot.cancel()
        if lesson:
            self.slot.submit(work, self._receive, lambda _: None)
        if self.slot.busy or not lesson:
            self.changed.emit()

    def _receive(self, texts: list[Wording]) -> None:
        self.texts = texts
        self.changed.emit()


def _pending(text: str) -> str:
    return references.substitute(text, lambda _: "…")
