"""The question that the Explain tab is asking, and its report."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from bneditor.errors import Error
from bneditor.graph.blanket import Role, blanket
from bneditor.inference.engine import Engine
from bneditor.inference.inquiry import Inquiry
from bneditor.model.dag import NodeId
from bneditor.model.evidence import interventions
from bneditor.model.lesson import Step
from bneditor.progress import check_cancelled
from bneditor.teaching.case import Case
from bneditor.teaching.catalogue import TOPICS, Topic, explain, topic_of
from bneditor.teaching.report import Report, Text, Tone
from bneditor.ui.state.beliefs import LATE_MS
from bneditor.ui.state.session import Session
from bneditor.ui.state.tasks import SYNC_TIMEOUT_SECONDS

_PLAY_MS = 1500


class Explainer(QObject):
    """The first set is the focus and any nodes added to it. Nothing is worked out while hidden."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.graph_slot = session.tasks.create_slot()
        self.numbers_slot = session.beliefs.create_query_slot()
        self.topic = TOPICS["paths"]
        self.active = False
        self.report: Report | None = None
        self.first: list[NodeId] = []
        self.second: list[NodeId] = []
        self.state = self.step = self.steps = self._first_step = 0
        self._state_name = ""
        self._added_to: NodeId | None = None
        self._added: list[NodeId] = []
        self._chosen_second: list[NodeId] = []
        self._subject: object = None
        self._asked: tuple[object, ...] | None = None
        self._late_timer = QTimer(self, singleShot=True, interval=LATE_MS)
        self._late_timer.timeout.connect(lambda: self._show(None))
        self._player = QTimer(self, interval=_PLAY_MS)
        self._player.timeout.connect(self._play_on)
        session.selection.changed.connect(self._take_selection)
        session.changed.connect(self._refresh)
        session.document.replaced.connect(self._start_afresh)
        session.tasks.shutting_down.connect(lambda: self.set_active(False))

    @property
    def playing(self) -> bool:
        return self._player.isActive()

    @property
    def can_step(self) -> bool:
        return bool(self.steps or (self.report and self.report.turns))

    def set_active(self, active: bool) -> None:
        self.active = active
        self._refresh()

    def set_topic(self, topic: Topic) -> None:
        self.topic = topic
        self._refresh()

    def set_state(self, state: int) -> None:
        self._state_name = self._session.model.network[self.first[0]].states[state]
        self._refresh()

    def ask_about(self, first: Sequence[NodeId], second: Sequence[NodeId]) -> None:
        self._added, self._chosen_second = list(first[1:]), list(second)
        if first:
            self._added_to = first[0]
            self._session.selection.focus_on(first[0])
        self._refresh()

    def take_up(self, step: Step) -> None:
        """Ask what the step asks, if it is an explanation. The focus must be the step's already."""
        self._start_afresh()
        self._added_to, self._added = step.focus, list(step.along)
        self._chosen_second = list(step.against)
        self.topic = topic_of(step.panel) or self.topic
        self._settle_sets()
        if self.first and (states := self._session.model.network[self.first[0]].states):
            self._state_name = states[step.state]
        self._first_step = step.stage
        self._refresh()

    def advance(self, by: int) -> None:
        self._player.stop()
        if self.report and (turns := self.report.turns):
            self._session.edit(*(turns.onward if by > 0 else turns.back))
        else:
            self._go_to(self.step + by)

    def toggle_play(self) -> None:
        if self.playing:
            self._player.stop()
        elif self.steps:
            self._player.start()
            self._go_to((self.step + 1) % self.steps)
        self.changed.emit()

    def _play_on(self) -> None:
        if self.step + 2 >= self.steps:
            self._player.stop()
        self._go_to(self.step + 1)

    def _go_to(self, step: int) -> None:
        self.step = max(0, min(step, self.steps - 1))
        self._refresh()
        self.changed.emit()

    def _start_afresh(self) -> None:
        self._abandon()
        self.report = None
        self.steps = self._first_step = 0
        self._added, self._chosen_second, self.first = [], [], []
        self._asked = self._subject = None

    def _take_selection(self) -> None:
        """Shift-clicking other names makes them the second set."""
        selection = self._session.selection
        others = selection.chosen.nodes - {selection.focus}
        if self.active and others and others != set(self._chosen_second):
            self._chosen_second = self._session.model.network.in_order(others)
            self._refresh()

    def _settle_sets(self) -> None:
        topic, focus = self.topic, self._session.selection.focus
        nodes, most = self._session.model.network.nodes, None if topic.takes_sets else 1
        if focus != self._added_to:
            self._added = []
        first = [focus, *self._added] if focus is not None and topic.roles else []
        first = [node for node in dict.fromkeys(first) if node in nodes][:most]
        second = [node for node in self._chosen_second if node in nodes and node not in first]
        if first[:1] != self.first[:1]:
            self._state_name = ""
        states = nodes[first[0]].states if first else ()
        self.state = states.index(self._state_name) if self._state_name in states else 0
        keep = [node for node in self.second if node in nodes and node not in first]
        same_question = first == self.first and self._asked and self._asked[0] is topic
        self.first = first
        if len(topic.roles) < 2 or not first:
            self.second = []
        else:
            # A suggested partner stays while the evidence changes, for comparing verdicts.
            self.second = (second or (keep if same_question else []) or self._partner())[:most]

    def _partner(self) -> list[NodeId]:
        """A second node that makes the question interesting."""
        model, focus = self._session.model, self.first[0]
        dag, roles = model.network.dag, blanket(model.network.dag, focus)
        if self.topic.key == "doing":
            liked = [
                *reversed(list(interventions(model.evidence))),
                *reversed(dag.parents[focus]),
                *dag.children[focus],
            ]
        else:
            coparents = [node for node, role in roles.items() if role is Role.COPARENT]
            strangers = [node for node in dag.parents if node not in roles]
            liked = [node for node in (*coparents, *strangers) if node not in model.evidence]
        return [node for node in (*liked, *dag.parents) if node not in self.first][:1]

    def _refresh(self) -> None:
        session, topic = self._session, self.topic
        if not self.active:
            if self._asked is not None:
                self._asked = self._subject = None
                self.steps = 0
                self._abandon()
                self._show(None)
            return
        self._settle_sets()
        network, evidence = session.model.network, session.model.evidence
        subject = (topic, network, self.first, self.second, evidence)
        if subject != self._subject:
            self._subject, self.step, self.steps = subject, self._first_step, 0
            self._first_step = 0
            self._player.stop()
        waiting = session.beliefs.computing and not topic.graph_only
        notation, previous = session.preferences.notation, session.previous_evidence
        asked = (*subject, self.state, self.step, notation, previous, session.other, waiting)
        if asked == self._asked:
            return
        if self._asked is None or self._asked[:4] != asked[:4]:
            self._show(None)  # its node ids may be gone
        self._asked = asked
        self._abandon(keep_playing=True)
        self._late_timer.start()
        if not network or len(topic.roles) > bool(self.first) + bool(self.second):
            self._show(Report())
        elif not waiting:
            self._submit()

    def _submit(self) -> None:
        session, topic = self._session, self.topic
        # Read here, because the job runs while these change.
        network, evidence = session.model.network, session.model.evidence
        first, second, state, step = self.first, self.second, self.state, self.step
        previous, notation = session.previous_evidence, session.preferences.notation
        other, data, aggregates = session.other, session.model.data, session.model.aggregates

        def fail(error: Error) -> None:
            self._show(Report([Text(str(error), Tone.PROBLEM)]))

        def work(inquiry: Inquiry) -> Report:
            case = Case(
                inquiry, evidence, first, second, state, step, previous, notation, other, data
            )
            return explain(topic, replace(case, aggregates=aggregates))

        if topic.graph_only:
            self.graph_slot.submit(
                lambda: work(Inquiry(Engine(network), check_cancelled)), self._show, fail
            )
        else:
            session.beliefs.inquire(self.numbers_slot, work, self._show, fail, SYNC_TIMEOUT_SECONDS)

    def _abandon(self, keep_playing: bool = False) -> None:
        self.graph_slot.cancel()
        self.numbers_slot.cancel()
        self._late_timer.stop()
        if not keep_playing:
            self._player.stop()

    def _show(self, report: Report | None) -> None:
        self._late_timer.stop()
        self.report = report
        if report is not None:  # a late report leaves the count, so that stepping can go on
            self.steps = report.steps
            self.step = min(self.step, max(self.steps - 1, 0))
        self.changed.emit()
