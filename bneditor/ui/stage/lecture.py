"""Presenting a lesson, or the scene as it stands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from bneditor.model.dag import NodeId
from bneditor.model.diagram import Layer
from bneditor.model.lesson import Panel, Step
from bneditor.model.snapshot import Model
from bneditor.teaching.catalogue import TOPICS, topic_of
from bneditor.teaching.playback import Setting
from bneditor.teaching.report import Action, Edit, Marks, Observe, Report, Text, Tone
from bneditor.ui.canvas.hits import NodeHit
from bneditor.ui.canvas.shapes import Part
from bneditor.ui.figures import layout, summary
from bneditor.ui.figures.layout import PANEL_FONTS
from bneditor.ui.panels.sheet.view import Piece, Section
from bneditor.ui.panels.sheet.writer import Chip, Writer
from bneditor.ui.stage.board import Contents
from bneditor.ui.stage.programme import Binding, Programme, Words
from bneditor.ui.state import observing
from bneditor.ui.state.explainer import Explainer
from bneditor.ui.state.player import Player
from bneditor.ui.state.preferences import Preferences
from bneditor.ui.state.remarks import Remarks
from bneditor.ui.state.selection import Chosen
from bneditor.ui.state.wordings import Wordings

_TABS = {Panel.LIVE: "Live", Panel.TABLE: "Table", Panel.PATHS: "Paths", Panel.BALL: "Ball"}


class Lecture(Programme):
    def __init__(
        self, preferences: Preferences, model: Model, first: int | Step, revealed: bool = False
    ) -> None:
        """`first` is the index of a step of the model's lesson, or a scene that is not one.

        `revealed` shows that step's answer at once.
        """
        super().__init__(preferences)
        self._model = model
        self._first = first
        self._is_first_revealed = revealed
        self.takes_findings = True
        self._pinned: Marks | None = None
        self._expanded: set[str] = set()
        self.panel = self._own_panel = Panel.LIVE
        self._scripted = model  # as the step has it
        self.explainer = Explainer(self.session)
        self.player = Player(self.session, self.explainer, lambda: model, self._enter, whole=False)
        self.wordings = Wordings(self, self.session.tasks)
        self.remarks = Remarks(self.session)
        self.remarks.changed.connect(self.changed)
        self.session.explanation_requested.connect(lambda topic: self._ask_for(Panel(topic)))
        self.player.shown.connect(self._show_step)
        self.explainer.changed.connect(self._show_report)
        self.wordings.changed.connect(self.changed)
        preferences.changed.connect(self._reword)

    def start(self) -> None:
        self._reword()
        if isinstance(self._first, Step):
            self.player.show(Setting(replace(self._model, lesson=()), self._first))
        else:
            self.player.go(self._first, self._is_first_revealed)

    def _reword(self) -> None:
        self.wordings.follow(self._model, self.session.preferences.notation)

    @property
    def all_words(self) -> Sequence[Words]:
        return [Words(text.caption, text.answer) for text in self.wordings.texts]

    @property
    def words(self) -> Words:
        if self.player.index is None:
            return Words(self._model.title)
        return Words(*self.wordings.texts[self.player.index][:2])

    @property
    def held_back(self) -> bool:
        return self.player.held_back

    @property
    def place(self) -> str:
        index, count = self.player.index, len(self._model.lesson)
        place = f"{'–' if index is None else index + 1} / {count}"
        return "" if not count else "off script" if self._strayed else place

    @property
    def _strayed(self) -> bool:
        """Whether the caption may no longer be true of what is shown."""
        now, then = self.session.model, self._scripted
        same = now.network is then.network and now.evidence == then.evidence
        return self.player.index is not None and not same

    def advance(self, by: int) -> None:
        index = self.player.index
        if by < 0 and index is not None and (self._strayed or self.panel is not self._own_panel):
            self.player.go(index, revealed=not self.held_back)
        else:
            self.player.advance(by)

    def _show_step(self, step: Step) -> None:
        self.view, self._own_panel, self._scripted = step.view, step.panel, self.session.model
        self._expanded.clear()
        self.show_panel(step.panel)

    def show_panel(self, panel: Panel) -> None:
        self.panel = panel
        self.panel_share = layout.panel_share(panel, self._model.lesson)
        if topic := topic_of(panel):
            self.explainer.set_topic(topic)
        self.explainer.set_active(topic is not None)
        self.turned.emit()

    def _ask_for(self, panel: Panel) -> None:
        """A topic that is about a node gets one, so that its key always shows something."""
        if panel is not Panel.LIVE and self.session.selection.focus is None:
            self._walk(1)
        if panel in TOPICS:
            self.player.lift()
        self.show_panel(panel)

    def _show_report(self) -> None:
        self._pinned = None
        self.point_at(None)
        self.changed.emit()

    def point_at(self, piece: Piece | None) -> None:
        report = self.explainer.report
        standing = self._pinned or (report.marks if report else None)
        self.session.show_marks((piece.marks if piece else None) or standing)

    def click(self, hit: NodeHit, keys: Qt.KeyboardModifier) -> None:
        session, (node, (part, state)) = self.session, hit
        if state is not None:
            observing.click_state(session, node, state, keys)
        elif part in (Part.DISC, Part.VALUE):
            observing.toggle_node(session, node)
        elif keys & Qt.KeyboardModifier.ShiftModifier and session.selection.focus not in (
            None,
            node,
        ):
            self.player.lift()
            self.explainer.ask_about([session.selection.focus or 0], [node])
            self.show_panel(
                self.panel
                if self.explainer.topic.roles[1:] and self.explainer.active
                else Panel.PATHS
            )
            self._focus_on(session.selection.focus or 0)
        else:
            self._focus_on(node)

    def _focus_on(self, node: NodeId) -> None:
        self.session.selection.focus_on(node)
        self.session.selection.choose(Chosen())  # there is nothing to select for

    def _walk(self, by: int) -> None:
        if nodes := list(self.view or self.session.model.network.nodes):
            focus = self.session.selection.focus
            self._focus_on(nodes[(nodes.index(focus) + by) % len(nodes) if focus in nodes else 0])

    def _observe(self, state: int) -> None:
        focus = self.session.selection.focus
        if focus is not None and state < len(self.session.model.network[focus].states):
            observing.toggle_state(self.session, focus, state)

    def _act(self, action: Action) -> None:
        if isinstance(action, Observe):
            observing.observe_all(self.session, action.nodes, action.keep)
            if action.ask:
                self.explainer.ask_about(*action.ask)
                self.show_panel(Panel.PATHS)
        elif isinstance(action, Edit):
            self.session.edit(*action)

    def _pin(self, marks: Marks) -> None:
        self._pinned = marks
        self.point_at(None)

    def _toggle(self, group: str) -> None:
        self._expanded ^= {group}
        self.changed.emit()

    def write(self, width: float) -> Contents:
        if not self.explainer.active:
            body = summary.situation(
                self.session, width, self._expanded, self._toggle, self.remarks.texts
            )
            return Contents(self._tabs(width), body)
        report = self.explainer.report
        if report is None or not report.blocks:
            text = "Working…" if report is None else "Click a node's name to ask about it."
            report = Report([Text(text, Tone.ASIDE)])
        body = summary.explanation(self.session, width, report, self._act, self._pin)
        return Contents(self._tabs(width), body)

    def _tabs(self, width: float) -> Section:
        writer, colors = Writer(self.session, round(width) + 4, PANEL_FONTS), self.session.colors
        writer.chip_padding = 13
        writer.space(6)
        writer.chips(
            [
                Chip(panel, name, *tones, partial(self._ask_for, panel), "")
                for panel, name in _TABS.items()
                for tones in [
                    (colors.accent, colors.on_strong)
                    if panel is self.panel
                    else (colors.control, colors.text)
                ]
            ]
        )
        if self.panel not in _TABS and (topic := topic_of(self.panel)):
            writer.text(topic.title, colors.text, PANEL_FONTS.name)
            writer.space(-6)
        return writer.finish()

    def bindings(self) -> Iterator[Binding]:
        session, player = self.session, self.player
        yield Binding(
            "Shift+Right Shift+PgDown",
            partial(player.skip, 1),
            ("Shift+→, Shift+←", "A whole step on, or back"),
        )
        yield Binding("Shift+Left Shift+PgUp", partial(player.skip, -1))
        yield Binding("Home", partial(player.go, 0), ("Home, End", "The first step, the last"))
        yield Binding("End", partial(player.go, len(self._model.lesson) - 1))
        yield Binding("Tab", partial(self._walk, 1), ("Click a name, Tab", "Focus a node"))
        yield Binding("Shift+Backtab Shift+Tab Backtab", partial(self._walk, -1))
        for state in range(9):
            listed = (
                None if state else ("Click a state, 1 to 9", "Observe it; with Ctrl, intervene")
            )
            yield Binding(str(state + 1), partial(self._observe, state), listed)
        clear = lambda: observing.retract(session, session.model.evidence)  # noqa: E731
        yield Binding("E Ctrl+E", clear, ("E", "Clear the evidence"))
        yield Binding("Ctrl+Z", session.document.history.undo)
        for key, panel, meaning in (
            ("L", Panel.LIVE, "Live: evidence, separation and blanket"),
            ("T", Panel.TABLE, "The table of the focus"),
            ("P", Panel.PATHS, "Paths; Shift-click a name for the other end"),
            ("R", Panel.BALL, "Roll the Bayes ball from the focus"),
        ):
            yield Binding(key, partial(self._ask_for, panel), (key, meaning))
        yield Binding("H", self._toggle_panel, ("H", "Hide or show the panel"))
        yield Binding("A", self._toggle_layers, ("A", "All highlights and bars, or bars alone"))

    def _toggle_panel(self) -> None:
        self.show_panel(Panel.NONE if self.panel_share else Panel.LIVE)

    def _toggle_layers(self) -> None:
        everything = self.session.layers == set(Layer)
        self.player.lift()
        self.session.show_layers([Layer.BARS] if everything else Layer)
