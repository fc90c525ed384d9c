"""Learning and predicting in the background, and putting the outcome in the model."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from bneditor.data.fitting import Learned, learn_tables
from bneditor.data.matching import losing_numbers, with_columns_states
from bneditor.data.predicting import predict
from bneditor.data.prediction_result import Prediction
from bneditor.data.proposing import Proposal, propose, with_columns_as_nodes
from bneditor.editing.placing import place_nodes
from bneditor.editing.reshaping import with_network
from bneditor.errors import Error, counted, listing
from bneditor.graph.layout import layout, missing
from bneditor.model.dag import NodeId
from bneditor.model.dataset import Dataset
from bneditor.model.diagram import Diagram, Point
from bneditor.model.snapshot import Model
from bneditor.ui.app.data.proposal import ProposalForm
from bneditor.ui.app.dialogs import Answer, Button, Dialogs, Role
from bneditor.ui.app.forms import Form
from bneditor.ui.canvas import shapes
from bneditor.ui.canvas.view import Canvas
from bneditor.ui.kit.picker import Choice
from bneditor.ui.state.desk import Desk, Page
from bneditor.ui.state.tasks import Task

T = TypeVar("T")


class _Study(NamedTuple):
    task: Task
    name: str
    model: Model


def _adopt_learned(model: Model, learned: Model) -> Model:
    return replace(with_network(model, learned.network), training=learned.training)


class Studies:
    def __init__(
        self,
        window: QWidget,
        canvas: Canvas,
        desk: Desk,
        dialogs: Dialogs,
        show: Callable[[Page], None],
    ) -> None:
        self._window, self._canvas, self._desk, self._dialogs = window, canvas, desk, dialogs
        self._session, self._show = canvas.session, show
        self._running: _Study | None = None
        self._session.document.revised.connect(self._drop_if_outdated)

    def _run(
        self, label: str, work: Callable[[Model, Dataset], T], done: Callable[[T], object]
    ) -> None:
        model = self._session.document.revision.model

        def fail(error: Error) -> None:
            self._dialogs.complain(f"{label} did not work. Nothing has changed.", str(error))

        if model.data is not None:
            slot = self._desk.command_slot
            task = slot.submit(partial(work, model, model.data), done, fail, label=f"{label}…")
            if task is slot.task:
                self._running = _Study(task, label, model)

    def _drop_if_outdated(self) -> None:
        if self._running and self._running.task is self._desk.command_slot.task:
            _, label, old = self._running
            data = self._desk.data
            same_data = data and data.has_values_of(old.data)
            if self._desk.network is not old.network or not same_data:
                self._desk.command_slot.cancel()
                self._session.tell(f"{label} was stopped, because the network or the data changed.")

    def add_nodes(self) -> None:
        if data := self._desk.data:
            self._session.edit(
                "Add Columns", lambda m: shapes.placed(with_columns_as_nodes(m, data))
            )
            self._canvas.fit()

    def restate_nodes(self) -> None:
        if (data := self._desk.data) is None:
            return
        change, model = partial(with_columns_states, data=data), self._session.model
        restate = partial(self._session.edit, "Take the Columns' States", change)
        try:
            lost = losing_numbers(model.network, change(model).network)
        except Error as error:
            self._session.refuse(str(error))
            return
        if not lost:
            restate()
            return
        self._dialogs.ask(
            f"Clear {counted(len(lost), 'table')}, to give the nodes their columns' states?",
            f"The numbers of {listing(lost, 20)} would be lost. If a value is only misspelt, "
            "cancel and have it read as one of the node's states, on the Data tab.",
            Answer(Button.Cancel),
            Answer("C&lear the Numbers", restate, Role.DestructiveRole),
        )

    def learn_tables(self) -> None:
        work = partial(learn_tables, pseudocount=self._desk.recipe.pseudocount)

        def done(found: Learned) -> None:
            if self._session.edit("Learn Tables", lambda m: _adopt_learned(m, found.model)):
                cases = counted(found.model.data.cases if found.model.data else 0, "case")
                self._desk.tell_outcome([f"Learned from {cases}.", *found.remarks], found.gaps)

        self._show(Page.LEARN)
        self._run("Learning the tables", work, done)

    def learn_graph(self) -> None:
        self._show(Page.LEARN)
        recipe, data = self._desk.recipe, self._desk.data
        if data and recipe.method.classifies and not recipe.target:

            def choose(name: str) -> None:
                self._desk.set_recipe(replace(recipe, target=name))
                self.learn_graph()

            choices = [Choice(c.name, partial(choose, c.name)) for c in data.columns if c.states]
            self._session.choice_requested.emit("Which column is the class?", choices)
            return
        unused = {"required": (), "forbidden": ()} if recipe.method.classifies else {"target": ""}
        recipe = replace(recipe, **unused)
        self._run(
            "Learning the graph",
            partial(propose, recipe=recipe),
            partial(self._lay_out, recipe.score),
        )

    def _lay_out(self, score: str, found: Proposal) -> None:
        network = found.model.network
        sizes = shapes.layout_sizes(network)  # fonts belong to this thread

        def work(model: Model, _: Dataset) -> list[Mapping[NodeId, Point]]:
            return [
                missing(network.dag, sizes, model.diagram.positions),
                layout(network.dag, sizes),
            ]

        def accept(diagram: Diagram) -> None:
            self._session.edit(
                "Learn Graph",
                lambda m: place_nodes(_adopt_learned(m, found.model), diagram.positions),
            )
            self._desk.tell_outcome(found.remarks, found.gaps)
            self._canvas.fit()

        def show(placings: list[Mapping[NodeId, Point]]) -> None:
            now = replace(self._session.model, network=network)
            kept, fresh = (place_nodes(now, each).diagram for each in placings)
            preferences = self._session.preferences
            ProposalForm(self._window, preferences, found, score, (kept, fresh), accept).open()

        self._run("Learning the graph", work, show)

    def predict(self) -> None:
        self._show(Page.PREDICT)
        desk = self._desk
        target, folds, pseudocount = desk.guessing
        if target is None:

            def choose(node: NodeId) -> None:
                desk.set_guessing(desk.guessing._replace(target=node))
                self.predict()

            choices = [Choice(node.name, partial(choose, node.id)) for node in desk.network]
            self._session.choice_requested.emit("Which node is to be predicted?", choices)
            return

        def done(found: Prediction) -> None:
            desk.prediction = found
            desk.changed.emit()

        name, pseudocount = desk.network[target].name, pseudocount if folds else None
        self._run(
            "Predicting", partial(predict, name=name, folds=folds, pseudocount=pseudocount), done
        )

    def go_to_case(self) -> None:
        desk = self._desk
        number = QSpinBox(
            minimum=1, maximum=desk.data.rows if desk.data else 1, value=(desk.case or 0) + 1
        )
        form = Form(self._window, "Go to Case", "Go", lambda: desk.show_case(number.value() - 1))
        rows = QFormLayout(form)
        rows.addRow("&Number", number)
        rows.addRow(form.buttons)
        number.selectAll()
        form.open()
