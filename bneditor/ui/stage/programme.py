"""What the stage needs of whatever is being shown on it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal

from bneditor.model.dag import NodeId
from bneditor.model.snapshot import Model
from bneditor.ui.canvas.hits import NodeHit
from bneditor.ui.figures import layout
from bneditor.ui.kit.text import LARGE
from bneditor.ui.kit.theme import PROJECTED
from bneditor.ui.panels.sheet.view import Piece
from bneditor.ui.stage.board import Contents
from bneditor.ui.state.document import Revision
from bneditor.ui.state.preferences import Preferences
from bneditor.ui.state.session import Session


class Binding(NamedTuple):
    keys: str  # Qt's names for them, between spaces
    run: Callable[[], object]
    listed: tuple[str, str] | None = None  # in the list of keys


class Words(NamedTuple):
    caption: str = ""
    answer: str = ""


class Programme(QObject):
    turned = Signal()  # to another step or question, so the view is fitted afresh
    changed = Signal()

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.session = Session(self, preferences, PROJECTED[preferences.colors], LARGE)
        self.takes_findings = False
        self.view: Sequence[NodeId] = ()
        self.panel_share = layout.WIDEST_PANEL

    def _enter(self, model: Model) -> None:
        self.session.document.history.clear()
        self.session.document.show(Revision(model, {}))

    @property
    def words(self) -> Words:
        raise NotImplementedError

    @property
    def all_words(self) -> Sequence[Words]:
        raise NotImplementedError

    @property
    def held_back(self) -> bool:
        return False

    @property
    def place(self) -> str:
        raise NotImplementedError

    def start(self) -> None:
        raise NotImplementedError

    def advance(self, by: int) -> None:
        raise NotImplementedError

    def click(self, hit: NodeHit, keys: Qt.KeyboardModifier) -> None:
        raise NotImplementedError

    def point_at(self, piece: Piece | None) -> None:
        raise NotImplementedError

    def write(self, width: float) -> Contents:
        raise NotImplementedError

    def bindings(self) -> Iterator[Binding]:
        raise NotImplementedError

    def stop(self) -> None:
        self.session.tasks.shut_down()
