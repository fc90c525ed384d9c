"""What the Data tab is asking of the data, and its answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from bneditor.data.auditing import audit
from bneditor.data.gaps import Gap
from bneditor.data.matching import Mismatch, case_evidence, mismatch
from bneditor.data.prediction_result import Prediction
from bneditor.data.searching import Recipe
from bneditor.data.strays import reading_as
from bneditor.editing.findings import enter_case
from bneditor.errors import Error
from bneditor.model.dag import NodeId
from bneditor.model.dataset import Dataset
from bneditor.model.diagram import Layer
from bneditor.model.evidence import Evidence
from bneditor.model.lesson import Panel, Step
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.teaching.redaction import describe_saved_step
from bneditor.teaching.report import Report, Text, Tone
from bneditor.teaching.topics import audit as audit_topic
from bneditor.teaching.topics import counts
from bneditor.teaching.topics.counts import Question
from bneditor.ui.state.session import Same, Session


class Page(StrEnum):
    COUNTS = "Counts"
    FIT = "Test graph"
    LEARN = "Learn"
    CASES = "Cases"
    PREDICT = "Predict"


class Guessing(NamedTuple):
    """How a target is predicted."""

    target: NodeId | None = None
    folds: int | None = None  # None chooses by whether the model was learned from the data
    pseudocount: float | None = None  # None is the one that the model was learned with


class Outcome(NamedTuple):
    """Of learning."""

    notes: Sequence[str] = ()
    gaps: Sequence[Gap] = ()


class Desk(QObject):
    """Nothing is worked out while the tab is hidden."""

    changed = Signal()
    reread = Signal(object, str, object)  # the data as they were, a column, and its changed values

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.command_slot = session.tasks.create_slot()  # what was asked for by a command
        self.report_slot = session.tasks.create_slot()  # what the page needs
        self.active = False
        self.report: Report | None = None
        self.mismatch = Mismatch([], [], [])
        self._asked: object = None
        self._followed = session.model
        self._start_afresh()
        session.document.replaced.connect(self._start_afresh)
        session.document.revised.connect(self._follow)
        self.command_slot.changed.connect(self.changed)
        self.report_slot.changed.connect(self.changed)

    def _start_afresh(self) -> None:
        self.command_slot.cancel()
        self.page = Page.COUNTS
        self.question: Question | None = None
        self.saved_step: Step | None = None  # shown from its aggregates while there are no rows
        self.recipe = Recipe()
        self.guessing = Guessing()
        self.prediction: Prediction | None = None
        self._outcomes: list[tuple[object, Outcome]] = []
        self.case: int | None = None
        self._case_evidence: Evidence = {}
        self.hidden: NodeId | None = None  # left unobserved while stepping through cases

    @property
    def data(self) -> Dataset | None:
        return self._session.document.revision.model.data

    @property
    def network(self) -> Network:
        return self._session.document.revision.model.network

    @property
    def outcome(self) -> Outcome:
        """It goes with its network and data, and so comes back when a later edit is undone."""
        return next((each for key, each in self._outcomes if key == self._studied), Outcome())

    @property
    def _studied(self) -> object:
        return Same(self.network), Same(self.data and self.data.columns)

    def tell_outcome(self, notes: Sequence[str], gaps: Sequence[Gap]) -> None:
        self._outcomes = [(self._studied, Outcome(notes, gaps)), *self._outcomes[:3]]
        self.changed.emit()

    def read_as(self, column: str, value: str, meant: str | None) -> None:
        def change(model: Model) -> Model:
            return replace(model, data=model.data and reading_as(model.data, column, value, meant))

        before = self.data
        if self._session.edit("Change Data", change) and self.data is not before:
            self.reread.emit(before, column, {value: meant})

    def set_active(self, active: bool) -> None:
        self.active = active
        self.refresh()

    def turn_to(self, page: Page) -> None:
        self.page = page
        self.refresh()

    def ask(self, question: Question) -> None:
        self.question = question
        self.turn_to(Page.COUNTS)

    def ask_about(self, x: NodeId, y: NodeId, split: Sequence[NodeId], state: int = 0) -> None:
        columns = self.data.by_node(self.network) if self.data else {}
        if columns.keys() >= {x, y, *split}:
            states = self.network[x].states[state : state + 1]
            state = next((i for i, s in enumerate(columns[x].states) if s in states), 0)
            names = tuple(columns[node].name for node in split)
            self.ask(Question(columns[x].name, columns[y].name, names, state))

    def show_step(self, step: Step) -> None:
        """Show the counts or the graph test of `step`."""
        self.saved_step = None if self.data else step
        if self.saved_step:
            self.refresh()
        elif step.panel is Panel.COUNTS:
            self.ask_about(step.asked[0], step.against[0], step.along, step.state)
        else:
            self.turn_to(Page.FIT)

    def as_step(self, step: Step) -> Step | None:
        """The step with this page for its panel, if a lesson can show it."""
        if saved := self.saved_step:
            return replace(saved, caption="", answer="", evidence=step.evidence, look=step.look)
        if self.data is None or self.page is not Page.COUNTS or self.question is None:
            return replace(step, panel=Panel.FIT) if self.data and self.page is Page.FIT else None
        nodes = {column.name: node for node, column in self.data.by_node(self.network).items()}
        x, y, split, state = self.question
        if not nodes.keys() >= {x, y, *split}:
            return None
        wanted, states = self.data.column(x).states[state:][:1], self.network[nodes[x]].states
        return replace(
            step,
            panel=Panel.COUNTS,
            # The graph's verdict would be given the evidence, and not the split.
            layers=step.layers & {Layer.BARS, Layer.TICKS},
            focus=nodes[x],
            against=(nodes[y],),
            along=tuple(nodes[name] for name in split),
            state=next((at for at, each in enumerate(states) if each in wanted), 0),
        )

    def set_recipe(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.changed.emit()

    def set_guessing(self, guessing: Guessing) -> None:
        self.command_slot.cancel()
        self.guessing, self.prediction = guessing, None
        self.changed.emit()

    def show_case(self, row: int) -> None:
        if (data := self.data) is None:
            return
        row = max(0, min(row, data.rows - 1))

        def change(model: Model) -> Model:
            evidence = case_evidence(model.network, data, row)
            return enter_case(model, {n: f for n, f in evidence.items() if n != self.hidden})

        if self._session.edit("Show Case", change, "case"):
            self.case, self._case_evidence = row, self._session.model.evidence
            self.changed.emit()

    @property
    def case_is_evidence(self) -> bool:
        return self._session.model.evidence == self._case_evidence

    def step_case(self, by: int) -> None:
        self.show_case(0 if self.case is None else self.case + by)

    def hide(self, node: NodeId | None) -> None:
        self.hidden = node
        self.show_case(self.case or 0)

    def _follow(self) -> None:
        old, new = self._followed, self._session.document.revision.model
        self._followed = new
        is_same_data = new.data is old.data and new.data_source == old.data_source
        if new.network is old.network and is_same_data:
            if self.active and self.page is Page.CASES:
                self.changed.emit()
            return
        if new.data and old.data and new.data.has_values_of(old.data):
            self._rename(dict(zip(old.data.names, new.data.names, strict=True)))
        self.prediction = None
        if not new.data or not old.data or new.data.rows != old.data.rows:
            self.case = None
        nodes, names = new.network.nodes, set(new.data.names if new.data else ())
        if (step := self.saved_step) and (new.data or not _fits_network(step, new.network)):
            self.saved_step = None
        self.hidden = self.hidden if self.hidden in nodes else None
        if self.guessing.target not in nodes:
            self.guessing = self.guessing._replace(target=None)
        self.recipe = replace(
            self.recipe,
            target=self.recipe.target * (self.recipe.target in names),
            required=[arrow for arrow in self.recipe.required if names.issuperset(arrow)],
            forbidden=[arrow for arrow in self.recipe.forbidden if names.issuperset(arrow)],
        )
        self.refresh()

    def _rename(self, names: Mapping[str, str]) -> None:
        def new(*old: str) -> Any:
            return tuple(names.get(name, name) for name in old)

        if asked := self.question:
            x, y, *split = new(asked.x, asked.y, *asked.split)
            self.question = Question(x, y, tuple(split), asked.state)
        self.recipe = replace(
            self.recipe,
            target=new(self.recipe.target)[0],
            required=[new(*arrow) for arrow in self.recipe.required],
            forbidden=[new(*arrow) for arrow in self.recipe.forbidden],
        )

    def _settle_question(self, data: Dataset) -> None:
        asked, names = self.question, data.names
        if asked is None or not set(names).issuperset((asked.x, asked.y, *asked.split)):
            focus = data.by_node(self.network).get(self._session.selection.focus or 0)
            first = sorted(data.columns, key=lambda each: (each.continuous, each is not focus))
            self.question = Question(first[0].name, first[1].name) if first[1:] else None

    def refresh(self) -> None:
        data, network = self.data, self.network
        if self.active and (step := self.saved_step):
            model = self._session.document.revision.model
            self._asked = None
            try:
                self.report = describe_saved_step(model, step)
            except Error as error:
                self.report = _problem(error)
        elif data is None or not self.active:
            self._asked = self.report = None
            self.report_slot.cancel()
        else:
            self._settle_question(data)
            asked = (data, network, self.page, self.question)
            if asked != self._asked:
                self._asked, self.report = asked, None
                work = _work(data, network, self.page, self.question)
                self.report_slot.submit(work, self._receive, self._fail, label="Testing…")
        self.changed.emit()

    def ask_again(self) -> None:
        self._asked = None
        self.refresh()

    def _receive(self, found: tuple[Mismatch, Report]) -> None:
        self.mismatch, self.report = found
        self.changed.emit()

    def _fail(self, error: Error) -> None:
        self._receive((self.mismatch, _problem(error)))


def _fits_network(step: Step, network: Network) -> bool:
    """Whether `network` still has the nodes of `step`, and the state of its focus."""
    if not network.nodes.keys() >= {*step.asked, *step.against, *step.view}:
        return False
    return step.focus is None or step.state < max(len(network[step.focus].states), 1)


def _problem(error: Error) -> Report:
    return Report([Text(str(error), Tone.PROBLEM)])


def _work(
    data: Dataset, network: Network, page: Page, question: Question | None
) -> Callable[[], tuple[Mismatch, Report]]:
    def work() -> tuple[Mismatch, Report]:
        unmatched, report = mismatch(network, data), Report()
        try:
            if page is Page.COUNTS and question:
                report = counts.describe(data, question)
            elif page is Page.FIT and network and not unmatched.problems:
                found = audit(network, data)
                report = audit_topic.describe(found, network, audit_topic.MOST_LISTED)
        except Error as error:
            report = _problem(error)
        return unmatched, report

    return work
