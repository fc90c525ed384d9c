"""The window's lesson, and presenting and quizzing from it."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from bneditor.model.lesson import Panel, Step
from bneditor.model.snapshot import Model
from bneditor.teaching.catalogue import TOPICS
from bneditor.teaching.quiz.compose import Quiz
from bneditor.ui.canvas.items import scene_rect
from bneditor.ui.canvas.view import Canvas
from bneditor.ui.panels.lesson.pane import LessonPane
from bneditor.ui.panels.side import SidePanel
from bneditor.ui.stage.examination import Examination
from bneditor.ui.stage.lecture import Lecture
from bneditor.ui.stage.programme import Programme
from bneditor.ui.stage.window import Stage
from bneditor.ui.state.player import Player


class _ResumePoint(NamedTuple):
    """The step at which the last presentation was left."""

    step_index: int
    is_revealed: bool
    step_count: int  # adding or removing a step invalidates the index


class Classroom(QObject):
    def __init__(self, window: QWidget, canvas: Canvas, panel: SidePanel) -> None:
        super().__init__(window)
        self._window = window
        self._canvas = canvas
        self._panel = panel
        self._session = session = canvas.session
        self._explainer = panel.explain.explainer
        self.player = Player(session, self._explainer, lambda: session.model, self._enter, True)
        self.pane = LessonPane(session, self.player, self.scene)
        self.stage: Stage | None = None
        self._resume_point: _ResumePoint | None = None
        self.player.shown.connect(self._show_step)
        self.player.shown.connect(self._clear_resume_point)
        session.document.replaced.connect(self._clear_resume_point)
        session.tasks.shutting_down.connect(self.end)

    def scene(self) -> Step:
        """What the window shows now."""
        session, explainer, canvas = self._session, self._explainer, self._canvas
        visible, items = canvas.visible_rect, canvas.sheet.nodes
        in_view = tuple(
            n for n, item in items.items() if visible.contains(scene_rect(item).center())
        )
        step = Step(
            evidence=session.model.evidence,
            focus=session.selection.focus,
            layers=session.layers,
            look=session.look,
            view=in_view if len(in_view) < len(items) else (),
        )
        if (
            self._panel.currentWidget() is self._panel.table
            and session.selection.subject is not None
        ):
            return replace(step, panel=Panel.TABLE, focus=session.selection.subject)
        if self._panel.currentWidget() is self._panel.data:
            if (with_data := self._panel.data.desk.as_step(step)) is None:
                session.tell(
                    "A step can show counts of columns that have nodes, or the graph's test."
                )
            return with_data or step
        if explainer.active and explainer.topic.key not in TOPICS:
            session.tell("The other model is not part of this one, so the comparison is left out.")
        if not explainer.active or explainer.topic.key not in TOPICS:
            return step
        return replace(
            step,
            panel=Panel(explainer.topic.key),
            along=tuple(explainer.first[1:]),
            against=tuple(explainer.second),
            state=explainer.state,
            stage=explainer.step,
        )

    def _enter(self, shown: Model) -> None:
        change = partial(replace, evidence=shown.evidence, case_nodes=frozenset())
        self._session.edit("Show Step", change, "step")

    def _show_step(self, step: Step) -> None:
        panel, canvas = self._panel, self._canvas
        tab: QWidget = panel.explain if step.panel in TOPICS else panel.live
        if step.shows_data:
            panel.data.desk.show_step(step)
            tab = panel.data
        panel.setCurrentWidget(panel.table if step.panel is Panel.TABLE else tab)
        canvas.fit_to(step.view)

    def show_opened(self) -> None:
        has_lesson = bool(self._session.model.lesson)
        self.pane.set_shown(has_lesson)
        if has_lesson and self._session.document.origin.is_example:
            self.player.go(0)

    def advance(self, by: int) -> None:
        """A clicker drives the stage even while the editor has the keyboard."""
        (self.stage.programme if self.stage else self.player).advance(by)

    def present(self, from_start: bool) -> None:
        """Present from the first step, or from the step last shown here or on the stage."""
        self.end()
        model, resume_point = self._session.document.revision.model, self._resume_point
        index, is_revealed = self.player.index, False
        if from_start and model.lesson:
            index = 0
        elif resume_point and resume_point.step_count == len(model.lesson):
            index, is_revealed = resume_point.step_index, resume_point.is_revealed
        first = self.scene() if index is None else index
        lecture = Lecture(self._session.preferences, model, first, is_revealed)
        self._open(lecture, "Presenting", self.display(), full=True)

    def examine(self, quiz: Quiz) -> None:
        self._open(
            Examination(self._session.preferences, quiz), "Quiz", self._window.screen(), False
        )

    def display(self) -> QScreen:
        """The chosen one if it is there, and otherwise one that the editor is not on."""
        own, name = self._window.screen(), self._session.preferences.display
        return max(QGuiApplication.screens(), key=lambda s: (s.name() == name, s != own))

    def _open(self, programme: Programme, kind: str, screen: QScreen, full: bool) -> None:
        self.end()
        self.stage = Stage(programme, f"{kind}: {self._session.document.origin.name}")
        self.stage.closed.connect(self._come_back)
        self.stage.open_on(screen, full)

    def _clear_resume_point(self) -> None:
        self._resume_point = None

    def _come_back(self) -> None:
        lecture = self.stage.programme if self.stage else None
        if isinstance(lecture, Lecture) and (index := lecture.player.index) is not None:
            step_count = len(self._session.model.lesson)
            self._resume_point = _ResumePoint(index, not lecture.held_back, step_count)
        self.stage = None
        self._window.activateWindow()

    def end(self) -> None:
        if self.stage:
            self.stage.close()
