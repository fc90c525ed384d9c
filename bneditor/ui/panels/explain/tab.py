"""The Explain tab: a topic, the nodes that it is about, and its report."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QGuiApplication, QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from bneditor.model.dag import NodeId
from bneditor.teaching.catalogue import COMPARISON, TOPICS
from bneditor.teaching.report import Action, Choose, Copy, Edit, Marks, Observe, OpenCell
from bneditor.ui.kit.picker import Choice
from bneditor.ui.kit.widgets import column, row
from bneditor.ui.panels.explain.blocks import BlockWriter
from bneditor.ui.panels.sheet.view import Piece, Sheet
from bneditor.ui.panels.sheet.writer import Chip
from bneditor.ui.state import observing
from bneditor.ui.state.explainer import Explainer
from bneditor.ui.state.session import Session

_MOST_CHIPS = 8
_TOPICS = {**TOPICS, COMPARISON.key: COMPARISON}


class ExplainTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.explainer = explainer = Explainer(session)
        self._pinned: Marks | None = None
        self.topics = QComboBox(maxVisibleItems=len(_TOPICS))
        self.topics.setAccessibleName("What to explain")
        self.topics.addItems([topic.title for topic in _TOPICS.values()])
        self.topics.currentIndexChanged.connect(
            lambda index: explainer.set_topic([*_TOPICS.values()][index])
        )
        self.sheet = Sheet(session, "Explanation")
        self.sheet.pointed.connect(self._point_at)
        self.sheet.resized.connect(self._rebuild)
        layout = column(self, 0)
        layout.addLayout(head := row(self.topics))
        head.setContentsMargins(14, 10, 14, 4)
        layout.addWidget(self.sheet)
        explainer.changed.connect(self._show_report)
        session.preferences.changed.connect(self._rebuild)
        session.marks_changed.connect(self.sheet.viewport().update)

    def show_topic(self, key: str) -> None:
        self.topics.setCurrentIndex([*_TOPICS].index(key))

    def showEvent(self, event: QShowEvent) -> None:
        if self.explainer.topic.key not in _TOPICS:  # a lesson's step had it for another tab
            self.explainer.set_topic([*_TOPICS.values()][self.topics.currentIndex()])
        self.explainer.set_active(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.explainer.set_active(False)

    def _show_report(self) -> None:
        self._pinned = None
        if self.explainer.topic.key in _TOPICS:
            self.show_topic(self.explainer.topic.key)
        self._point_at(None)
        self._rebuild()

    def _point_at(self, piece: Piece | None) -> None:
        report = self.explainer.report
        standing = self._pinned or (report.marks if report else None)
        self._session.show_marks((piece.marks if piece else None) or standing)

    def _pin(self, marks: Marks) -> None:
        self._pinned = marks
        self._session.frame_requested.emit(
            [*marks.tags, *(end for arrow in marks.lit for end in arrow)]
        )
        self._session.show_marks(marks)

    def _act(self, action: Action) -> None:
        session = self._session
        match action:
            case Observe(nodes, keep, ask):
                observing.observe_all(session, nodes, keep)
                if ask:
                    self.explainer.ask_about(*ask)
                    self.show_topic("paths")
            case Edit(label, change):
                session.edit(label, change)
            case OpenCell(node, table_row, state):
                session.cell_requested.emit(node, table_row, state)
            case Choose(from_clipboard):
                session.comparison_requested.emit(from_clipboard)
            case Copy(text):
                QGuiApplication.clipboard().setText(text)
                session.tell("Copied.")

    def _rebuild(self) -> None:
        explainer, network = self.explainer, self._session.model.network
        writer = BlockWriter(self._session, self.sheet.viewport().width(), self._act, self._pin)
        writer.space(6)
        if not network:
            writer.text(
                "Draw a network or open an example, and it is explained here.", writer.colors.muted
            )
        elif explainer.active:
            self._question(writer)
            if explainer.report is None:
                writer.text("Working…", writer.colors.muted)
            for block in explainer.report.blocks if explainer.report else ():
                writer.block(block)
        writer.space(12)
        self.sheet.show_sections([writer.finish()])

    def _question(self, writer: BlockWriter) -> None:
        explainer, colors = self.explainer, writer.colors
        topic, first, second = explainer.topic, explainer.first, explainer.second
        for role, nodes, choose in zip(
            topic.roles,
            (first, second),
            (
                lambda new: explainer.ask_about(new, second),
                lambda new: explainer.ask_about(first, new),
            ),
            strict=False,
        ):
            writer.chips(self._set_chips(role, nodes, choose), role, caption_width=50)
        if topic.roles and not first:
            writer.text("Click a node's name to ask about it.", colors.muted)
        elif len(topic.roles) == 2 and not second:
            writer.text("This needs a second node.", colors.muted)
        if topic.takes_state and first and self._session.model.network[first[0]].states:
            writer.chips(self._state_chips(first[0]), "State", caption_width=50)
        if explainer.can_step:
            writer.chips(self._step_chips())

    def _step_chips(self) -> list[Chip]:
        explainer, colors = self.explainer, self._session.colors
        chips = [
            self._chip("back", "◂ Back", partial(explainer.advance, -1), "The step before (,)"),
            self._chip("next", "Next ▸", partial(explainer.advance, 1), "The next step (.)"),
        ]
        if explainer.report and (turns := explainer.report.turns):
            place = self._chip("place", turns.place, partial(explainer.advance, 1), turns.place)
        else:
            play = "Pause" if explainer.playing else "Play"
            chips.append(self._chip("play", play, explainer.toggle_play, "Play or pause (P)"))
            text = f"Step {explainer.step + 1:,} of {explainer.steps:,}"
            place = self._chip(
                "place", text, partial(explainer.advance, -explainer.steps), "Back to the start"
            )
        return [*chips, place._replace(fill=colors.panel, ink=colors.muted)]

    def _chip(self, key: object, text: str, run: Callable[[], object], tip: str) -> Chip:
        colors = self._session.colors
        return Chip(key, text, colors.control, colors.text, run, tip, steady=True)

    def _set_chips(
        self, role: str, nodes: Sequence[NodeId], choose: Callable[[Sequence[NodeId]], None]
    ) -> list[Chip]:
        network, explainer = self._session.model.network, self.explainer
        taken = {*explainer.first, *explainer.second}

        def pick(kept: Sequence[NodeId]) -> None:
            free = [node for node in network if node.id not in taken]
            choices = [Choice(node.name, partial(choose, [*kept, node.id])) for node in free]
            self._session.choice_requested.emit(f"Choose a node for {role}", choices)

        chips = []
        for node in nodes[:_MOST_CHIPS]:
            name, rest = network[node].name, [other for other in nodes if other != node]
            if rest:
                chip = self._chip(
                    (role, node), f"{name}  ×", partial(choose, rest), f"Take {name} out"
                )
            else:
                chip = self._chip(
                    (role, node), f"{name} ▾", partial(pick, ()), "Choose another node"
                )
            chips.append(chip._replace(node=node, steady=False))
        if len(nodes) > _MOST_CHIPS:
            chips.append(
                self._chip(
                    (role, "more"),
                    f"and {len(nodes) - _MOST_CHIPS:,} more",
                    partial(pick, ()),
                    "Start again from one node",
                )
            )
        if not nodes or explainer.topic.takes_sets:
            chips.append(
                self._chip(
                    (role, "add"),
                    "+" if nodes else "Choose…",
                    partial(pick, nodes),
                    f"Add a node to {role}",
                )
            )
        return chips

    def _state_chips(self, node: NodeId) -> list[Chip]:
        explainer, colors = self.explainer, self._session.colors
        states = self._session.model.network[node].states
        choices = [Choice(name, partial(explainer.set_state, i)) for i, name in enumerate(states)]
        if len(states) > _MOST_CHIPS:
            pick = partial(self._session.choice_requested.emit, "Choose a state", choices)
            return [self._chip("state", f"{states[explainer.state]} ▾", pick, "Choose a state")]
        chips = [
            self._chip(("state", i), name, partial(explainer.set_state, i), f"Ask about {name}")
            for i, name in enumerate(states)
        ]
        chips[explainer.state] = chips[explainer.state]._replace(
            fill=colors.observed_bar, ink=colors.on_strong
        )
        return chips
