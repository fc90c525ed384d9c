"""The status line: the next gesture on the left, the state of inference on the right."""

from PySide6.QtWidgets import QStatusBar

from bneditor.errors import counted
from bneditor.model.diagram import Look
from bneditor.ui.kit.progress import ProgressLine
from bneditor.ui.kit.widgets import Ticker, label
from bneditor.ui.state.session import Session
from bneditor.ui.state.task_progress import WriteProgressLine, create_progress_line
from bneditor.ui.state.tasks import TaskSlot


class StatusLine(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._passing_hint = ""
        self.hint = Ticker()
        self.hint.setAccessibleName("Hint")
        self.state = label(tone="muted")
        self.setContentsMargins(10, 0, 10, 0)
        self.addWidget(self.hint, 1)
        self.write_progress = WriteProgressLine(session.tasks)
        self.addPermanentWidget(self.write_progress)
        self.write_progress.hide()
        self.addPermanentWidget(self.state)
        session.hinted.connect(self._show_hint)
        session.changed.connect(self._follow)
        self._follow()

    def show_progress_of(self, slot: TaskSlot) -> ProgressLine:
        line = create_progress_line(slot)
        self.insertPermanentWidget(1, line)
        line.hide()
        return line

    def _show_hint(self, hint: str) -> None:
        self._passing_hint = hint
        self.hint.say(hint or self._standing_hint())

    def _standing_hint(self) -> str:
        session, chosen = self._session, self._session.selection.chosen
        if not session.model.network:
            return "Double-click the canvas to add a node · F1 lists every gesture and key"
        if len(chosen.arrows) == 1:
            return (
                "R reverses it, keeping every probability · Shift+R only flips it · Del deletes it"
            )
        if chosen.is_one_note:
            return "Enter edits the note · Ctrl and an arrow key moves it · Del deletes it"
        if chosen.size > 1:
            return f"{chosen.size:,} selected · Ctrl+D duplicates · right-click to align"
        target = "a state" if session.look is Look.CARDS else "a circle"
        return (
            f"Click {target} to observe it · click a name to focus · "
            "drag from a rim to draw an arrow · double-click to add a node"
        )

    def _follow(self) -> None:
        network, beliefs = self._session.model.network, self._session.beliefs
        verdict = "Impossible evidence" if beliefs.conflict else "Exact"
        if sampled := beliefs.sampled:
            doubt = ", too few that fit" * (not sampled.reliable)
            verdict = f"Approximate: {sampled.samples:,} samples{doubt}" + "…" * beliefs.refining
        verdict = "No posteriors" if beliefs.failure else "Computing…" if beliefs.late else verdict
        self.state.setText(f"{counted(len(network), 'node')} · {verdict}" if network else "")
        self._show_hint(self._passing_hint)
