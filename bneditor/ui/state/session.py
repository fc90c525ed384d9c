"""Everything that one window knows, and the one way to change it."""

import functools
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from bneditor.errors import Error, listing
from bneditor.graph.blanket import Role, blanket
from bneditor.graph.given import Given
from bneditor.graph.separation import Separation, separation
from bneditor.model.dag import NodeId
from bneditor.model.diagram import Layer, Look, View
from bneditor.model.drafts import Rows
from bneditor.model.evidence import Evidence
from bneditor.model.lesson import Step
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.teaching.playback import question_marks
from bneditor.teaching.report import Marks
from bneditor.ui.kit.text import NORMAL, Lettering
from bneditor.ui.kit.theme import Colors
from bneditor.ui.state.beliefs import Beliefs
from bneditor.ui.state.document import Document
from bneditor.ui.state.edit_runner import EditRunner
from bneditor.ui.state.preferences import Preferences
from bneditor.ui.state.selection import Selection
from bneditor.ui.state.tasks import TaskManager


class Relations(NamedTuple):
    focus: NodeId
    separation: Separation
    blanket: Mapping[NodeId, Role]


@functools.lru_cache(maxsize=1)  # a dragged value changes the evidence, but not what is given
def _relations(given: Given, focus: NodeId) -> Relations:
    return Relations(focus, separation(given, focus), blanket(given.dag, focus))


class Same:
    """Equal only if it holds the very same object, which is quick to tell."""

    __slots__ = ("held",)

    def __init__(self, held: object) -> None:
        self.held = held

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.held is self.held


class Session(QObject):
    changed = Signal()  # anything that is drawn
    said = Signal(str, bool)  # a message for the user, and whether it is a refusal
    noted = Signal(str, list)  # a heading, and notes that must be read
    hinted = Signal(str)  # the next gesture, for the status line
    finishing = Signal()  # text being typed must be entered now, before something else happens
    typing = Signal()  # `typed` has changed
    reveal_requested = Signal(int)  # a node to bring into view
    frame_requested = Signal(object)  # several nodes to bring into view
    table_requested = Signal()
    cell_requested = Signal(int, int, int)  # node, row and state
    explanation_requested = Signal(str)  # a topic
    choice_requested = Signal(str, object)  # a prompt and the choices
    comparison_requested = Signal(bool)  # whether with the clipboard
    binning_requested = Signal(object)  # a Binning
    value_requested = Signal(int, bool)  # a continuous node, and whether it is to be set
    states_requested = Signal(int)  # a node with too many states to click on
    command_requested = Signal(str)  # by its id
    marks_changed = Signal()

    def __init__(
        self,
        parent: QObject | None,
        preferences: Preferences,
        colors: Colors | None = None,
        lettering: Lettering = NORMAL,
    ) -> None:
        """Given `colors`, it keeps them whatever the theme."""
        super().__init__(parent)
        self._colors = colors
        self.lettering = lettering
        self.other: tuple[str, Network] | None = None  # a model to compare with, and its name
        self.preferences = preferences
        self.typed: Callable[[Model], Model] | None = None  # enters a note that is being typed
        self.document = Document(self)
        self.selection = Selection(self)
        self.tasks = TaskManager(self)
        self.beliefs = Beliefs(self, self.tasks)
        self.edit_runner = EditRunner(self.document, self.tasks, self.edit)
        self.edit_runner.message_posted.connect(self.said)
        self.edit_runner.committing.connect(self.finishing)
        self.look = Look.CARDS
        self.layers = frozenset(Layer)
        self.last_states: dict[NodeId, str | float] = {}
        self.marks: Marks | None = None
        self._question_marks: Marks | None = None  # shown while there are no others
        self.previous_evidence: Evidence | None = None  # None once the network has changed
        self._followed = self.model
        self._relations: tuple[object, Relations] | None = None
        self.document.replaced.connect(self._start_afresh)
        self.document.revised.connect(lambda: self.selection.drop_missing(self.model))
        self.document.changed.connect(self._follow_document)
        for signal in (
            self.document.filed,
            self.selection.changed,
            self.beliefs.changed,
            preferences.changed,
        ):
            signal.connect(self.changed)

    @property
    def colors(self) -> Colors:
        return self._colors or self.preferences.colors

    @property
    def model(self) -> Model:
        return self.document.model

    @property
    def model_to_save(self) -> Model:
        return replace(self.document.revision.model, view=View(self.selection.focus, self.look))

    @property
    def relations(self) -> Relations | None:
        """The sets of the focus, which need no tables and so never wait for inference."""
        focus, dag, evidence = (
            self.selection.shown_focus,
            self.model.network.dag,
            self.model.evidence,
        )
        if focus is None:
            return None
        key = (focus, dag, evidence)
        if self._relations is None or self._relations[0] != key:
            given = Given.of(dag, evidence)
            self._relations = (key, _relations(given, focus))
        return self._relations[1]

    @property
    def outlook(self) -> object:
        """It changes with whatever is shown of nodes and arrows, other than their places."""
        model, beliefs, selection = self.model, self.beliefs, self.selection
        held = model.network, model.evidence, beliefs.result, self.document.revision.drafts
        return (
            *map(Same, (*held, self.marks)),
            (beliefs.computing, beliefs.failure, self.document.previewing, self.layers),
            (selection.chosen, selection.focus, selection.shown_focus),
            (self.colors, self.preferences.notation, model.description, model.author),
        )

    def edit(self, label: str, change: Callable[[Model], Model], merge: Hashable = None) -> bool:
        """Apply a pure edit as one undo step. If it is refused, say why and return False."""
        self.finishing.emit()
        old = self.document.revision.model
        try:
            new = change(old)
        except Error as error:
            self.document.preview(None)
            self.refuse(str(error))
            return False
        self.document.commit(label, new, merge)
        self._tell_dropped_drafts(old, new)
        self._tell_dropped_findings(old, new)
        return True

    def _tell_dropped_drafts(self, old: Model, new: Model) -> None:
        for note in old.describe_dropped_drafts(new):
            self.refuse(f"{note} Undo brings them back.")

    def _tell_dropped_findings(self, old: Model, new: Model) -> None:
        gone = (old.evidence.keys() - new.evidence.keys()) & new.network.nodes.keys()
        if restated := [n for n in gone if new.network[n].states != old.network[n].states]:
            names = listing(new.network.names(restated))
            self.tell(f"The finding on {names} no longer fits its states, and was retracted.")

    def edit_table(self, label: str, model: Model, node: NodeId, drafts: Rows) -> None:
        """Commit a changed table together with all of that node's draft rows."""
        self._tell_dropped_findings(self.document.revision.model, model)
        self.document.commit(label, model.with_drafts({node: drafts}))

    def set_typed(self, typed: Callable[[Model], Model] | None) -> None:
        self.typed = typed
        self.typing.emit()

    def take_up(self, step: Step, previous: Evidence | None) -> None:
        """Show the model as the step does. Its evidence must be in the model already."""
        self.look, self.layers, self.previous_evidence = step.look, step.layers, previous
        self.selection.start_with(step.focus)
        self.selection.changed.emit()
        self._question_marks = question_marks(step)
        self.show_marks(None)

    def compare_with(self, name: str, other: Network) -> None:
        self.other = (name, other)
        self.changed.emit()
        self.explanation_requested.emit("compare")

    def show_layers(self, layers: Iterable[Layer]) -> None:
        self.layers = frozenset(layers)
        shown = None if self.marks is self._question_marks else self.marks
        self._question_marks = None
        self.show_marks(shown)
        self.changed.emit()

    def set_look(self, look: Look) -> None:
        self.look = look
        self.changed.emit()

    def toggle_layer(self, layer: Layer) -> None:
        self.show_layers(self.layers ^ {layer})

    def show_marks(self, marks: Marks | None) -> None:
        if (marks := marks or self._question_marks) != self.marks:
            self.marks = marks
            self.marks_changed.emit()

    def go_to(self, node: NodeId) -> None:
        self.selection.focus_on(node)
        self.reveal_requested.emit(node)

    def tell(self, text: str) -> None:
        self.said.emit(text, False)

    def refuse(self, text: str) -> None:
        self.said.emit(text, True)

    def _start_afresh(self) -> None:
        self.look = self.model.view.look
        self.last_states, self.other = {}, None
        self.marks = self._question_marks = None
        self.selection.start_with(self.model.view.focus)
        self.beliefs.reset()

    def _follow_document(self) -> None:
        model = self.model
        if model.network is not self._followed.network:
            self.previous_evidence = None
        elif model.evidence != self._followed.evidence:
            self.previous_evidence = self._followed.evidence
        if not self.document.previewing:  # a drag is one change, from where it began
            self._followed = model
        self.beliefs.follow(model.network, model.evidence, self.document.previewing)
        self.changed.emit()
