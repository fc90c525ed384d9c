"""Writing a step's caption and answer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from bneditor.editing import steps
from bneditor.model.lesson import Panel, Step
from bneditor.teaching.captions import offers
from bneditor.teaching.redaction import CASE_OMITTED
from bneditor.ui.kit.picker import Choice
from bneditor.ui.kit.widgets import column, row, small_button
from bneditor.ui.panels.fields import DescriptionField
from bneditor.ui.state.player import Player
from bneditor.ui.state.session import Session

_MEANINGS = {
    "p": "probability",
    "mean": "mean",
    "sd": "standard deviation",
    "dsep": "d-separated or not",
    "parameters": "numbers in the tables",
    "joint": "numbers in the full joint",
    "name": "follows renames",
}


class Form(QWidget):
    def __init__(self, session: Session, player: Player, scene: Callable[[], Step]) -> None:
        super().__init__()
        self._session = session
        self._player = player
        self._scene = scene
        self.caption = DescriptionField(partial(self._write, "caption"), "Caption", range(3, 6))
        self.answer = DescriptionField(
            partial(self._write, "answer"), "Answer, hidden until the next key", range(2, 5)
        )
        self._with_panel = QCheckBox("Present with the side panel")
        self._with_panel.clicked.connect(self._set_panel)
        figure = small_button(
            "Insert number…", "A number that follows the model", self.offer_figures
        )
        retake = small_button("Use this scene", "Keep the words; take what is shown", self.retake)
        layout = column(self, 5)
        layout.addWidget(self.caption)
        layout.addWidget(self.answer)
        layout.addLayout(row(figure, retake, None))
        layout.addWidget(self._with_panel)

    @property
    def _step(self) -> Step:
        return self._session.model.lesson[self._player.index or 0]

    def show_step(self) -> None:
        self.caption.show_text(self._step.caption)
        self.answer.show_text(self._step.answer)
        self._with_panel.setChecked(self._step.panel is not Panel.NONE)

    def _replace(self, label: str, step: Step, merge: object = None) -> None:
        index = self._player.index or 0
        change = partial(steps.replace_step, index=index, step=step)
        if not self._session.edit(label, change, merge and (merge, index)):
            self.show_step()

    def _write(self, field: str, text: str) -> None:
        step = self._step
        written = replace(step, caption=text) if field == "caption" else replace(step, answer=text)
        self._replace("Write Step", written, field)

    def _set_panel(self, shown: bool) -> None:
        self._replace("Change Step", replace(self._step, panel=Panel.LIVE if shown else Panel.NONE))

    def retake(self) -> None:
        old, new = self._step, self._scene()
        hidden = old.panel is Panel.NONE and new.panel is Panel.LIVE
        panel = old.panel if hidden else new.panel
        self._replace(
            "Change Step", replace(new, caption=old.caption, answer=old.answer, panel=panel)
        )
        self._session.tell("The step now shows this scene.")
        self.mention_omissions()

    def mention_omissions(self) -> None:
        notes = [CASE_OMITTED] if self._session.model.has_case else []
        if view := self._step.view:
            shown = f"{len(view):,} of the {len(self._session.model.network):,} nodes"
            notes.append(
                f"Like the canvas, the step shows only {shown}. For all, press Ctrl+0 and then "
                "Use this scene."
            )
        if notes:
            self._session.tell(" ".join(notes))

    def offer_figures(self) -> None:
        field = self.answer if self.window().focusWidget() is self.answer else self.caption

        def insert(text: str) -> None:
            field.setFocus()
            field.insertPlainText(text)

        choices = [
            Choice(
                text, partial(insert, text), _MEANINGS[text[1:].rstrip("}").split("(")[0].lower()]
            )
            for text in offers(self._session.model.network, self._step)
        ]
        self._session.choice_requested.emit("Insert a number that follows the model", choices)
