"""What the Live tab says."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QShowEvent

from bneditor.model.dag import NodeId
from bneditor.model.diagram import Layer
from bneditor.model.network import Node
from bneditor.ui.kit.text import BODY
from bneditor.ui.panels.sheet.view import Section, Sheet
from bneditor.ui.panels.sheet.writer import Writer
from bneditor.ui.panels.situation import SituationWriter, label_width
from bneditor.ui.state.remarks import Remarks
from bneditor.ui.state.session import Same, Session

_A_SECTION = 12  # nodes


class LiveTab(Sheet):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Evidence, separation and posteriors")
        self.remarks = Remarks(session)
        self.remarks.changed.connect(self._rebuild)
        self.resized.connect(self._rebuild)
        self._expanded: set[str] = set()
        self._listed: tuple[object, list[Section]] = (None, [])
        self._written_for: object = None
        self._focus: NodeId | None = None
        self._head_height = 0.0
        session.changed.connect(self._follow)
        session.document.replaced.connect(self._start_afresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._rebuild()

    def _start_afresh(self) -> None:
        self._expanded.clear()
        self._written_for = None
        self.show_sections(())

    def _follow(self) -> None:
        if self._written_for != (outlook := self._session.outlook):
            self._written_for = outlook
            self._show_new_focus()
            self._rebuild()

    def _show_new_focus(self) -> None:
        """From the top, unless the reader has scrolled on to the list of posteriors."""
        old, self._focus = self._focus, self._session.selection.focus
        bar, driven = self.verticalScrollBar(), self.hasFocus() or self.underMouse()
        if (
            old != self._focus
            and not driven
            and bar.value() < self._head_height - self.height() / 2
        ):
            bar.setValue(0)

    def _rebuild(self) -> None:
        if not self.isVisible():
            self.show_sections(())
            return
        session, writer = (
            self._session,
            SituationWriter(self._session, self.viewport().width(), self._expanded, self._toggle),
        )
        muted = session.colors.muted
        if not session.model.network:
            writer.space(16)
            writer.text("Evidence, d-separation and posteriors appear here as you draw.", muted)
            self.show_sections([writer.finish()])
            return
        model = session.model
        if about := " ".join(
            filter(None, [model.description[:1000], model.author and f"By {model.author}."])
        ):
            writer.space(10)
            writer.text(about, muted, most=4)
            writer.space(-6)
        writer.evidence()
        if session.relations:
            writer.focus(session.relations, self.remarks.texts)
        else:
            writer.heading("Focus")
            writer.text("Click a node's name to see what is d-separated from it.", muted)
        self._head_height = (head := writer.finish()).height
        self.show_sections([head, *self._all_posteriors()])

    def _toggle(self, group: str) -> None:
        self._expanded ^= {group}
        self._rebuild()

    def _all_posteriors(self) -> list[Section]:
        session, width = self._session, self.viewport().width()
        if Layer.BARS not in session.layers:
            return [Section(height=12)]
        network = session.model.network
        if self._listed[0] != (width, session.colors, Same(network)):
            nodes = list(network)
            name_width = min(max(BODY.width(node.name) for node in nodes) + 18, width * 0.33)
            labels = label_width(network, width * 0.6 - name_width)

            def write(part: Sequence[Node]) -> Section:
                writer = Writer(session, width)
                for node in part:
                    writer.bars("all", node, name_width, labels)
                return writer.finish()

            (head := Writer(session, width)).heading("Posteriors")
            parts = (nodes[at : at + _A_SECTION] for at in range(0, len(nodes), _A_SECTION))
            rest = (Section([], sum(map(head.bars_height, p)), partial(write, p)) for p in parts)
            self._listed = ((width, session.colors, Same(network)), [head.finish(), *rest])
        return self._listed[1]
