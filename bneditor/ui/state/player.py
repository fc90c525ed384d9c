"""Stepping through a lesson, the same in the editor and on the projector."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from bneditor.model.snapshot import Model
from bneditor.teaching.playback import Setting, setting
from bneditor.ui.state.explainer import Explainer
from bneditor.ui.state.session import Session


class Player(QObject):
    shown = Signal(object)  # the step, as it is now shown

    def __init__(
        self,
        session: Session,
        explainer: Explainer,
        source: Callable[[], Model],
        enter: Callable[[Model], object],
        whole: bool,
    ) -> None:
        """`source` holds the lesson, and `enter` puts a step's model in the session."""
        super().__init__(session)
        self._session = session
        self._explainer = explainer
        self._source = source
        self._enter = enter
        self._whole = whole
        self.index: int | None = None
        self.held_back = False

    def go(self, index: int, revealed: bool = False) -> None:
        model = self._source()
        if model.lesson:
            self.index = max(0, min(index, len(model.lesson) - 1))
            self.held_back = bool(model.lesson[self.index].answer) and not revealed
            self.show(setting(model, self.index, revealed, self._whole))

    def show(self, shown: Setting) -> None:
        self._enter(shown.model)
        self._session.take_up(shown.step, shown.previous)
        self._session.beliefs.tick_from(shown.previous)
        self._explainer.take_up(shown.step)
        self._session.changed.emit()
        self.shown.emit(shown.step)

    def lift(self) -> None:
        """Reveal the answer, but leave the scene as the clicks since have made it."""
        if self.held_back:
            self.held_back = False
            self._session.show_layers(self._source().lesson[self.index or 0].layers)

    def advance(self, by: int) -> None:
        """Through the answer and an explanation's own stages, and then to another step."""
        lesson, explainer = self._source().lesson, self._explainer
        step = None if self.index is None else lesson[self.index]
        first = step.stage if step and step.panel == explainer.topic.key else 0
        if self.held_back and by > 0:
            self.go(self.index or 0, revealed=True)
        elif explainer.active and first <= explainer.step + by < explainer.steps:
            explainer.advance(by)
        elif step and step.answer and not self.held_back and by < 0:
            self.go(self.index or 0)
        else:
            self.skip(by)

    def skip(self, by: int) -> None:
        wanted = 0 if self.index is None else self.index + by
        if 0 <= wanted < len(self._source().lesson):
            self.go(wanted, revealed=by < 0)
