"""The side panel."""

from PySide6.QtWidgets import QTabWidget, QWidget

from bneditor.model.dag import NodeId
from bneditor.ui.panels.data.tab import DataTab
from bneditor.ui.panels.explain.tab import ExplainTab
from bneditor.ui.panels.live import LiveTab
from bneditor.ui.panels.table.grid_model import Cell
from bneditor.ui.panels.table.tab import TableTab
from bneditor.ui.state.desk import Page
from bneditor.ui.state.selection import Chosen
from bneditor.ui.state.session import Session


class SidePanel(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.live = LiveTab(session)
        self.table = TableTab(session)
        self.explain = ExplainTab(session)
        self.data = DataTab(session)
        self.addTab(self.live, "Live")
        self.addTab(self.table, "Table")
        self.addTab(self.explain, "Explain")
        self.addTab(self.data, "Data")
        self.setMinimumSize(320, 440)  # or the tallest tab would push the window off a small screen
        self.setAccessibleName("Side panel")
        self.tabBar().setAccessibleName("Side panel tabs")
        self.tabBar().setUsesScrollButtons(False)
        session.table_requested.connect(self.edit_table)
        session.cell_requested.connect(self._edit_cell)
        session.explanation_requested.connect(self.show_explanation)
        session.document.revised.connect(self._flag_drafts)

    def edit_table(self) -> None:
        self._bring_up(self.table)
        has_node = self._session.selection.subject is not None
        (self.table.grid if has_node else self.table.network.title).setFocus()

    def edit_properties(self) -> None:
        self._session.selection.clear()
        self.edit_table()

    def edit_states(self, add: bool) -> None:
        self._bring_up(self.table)
        (self.table.details.add_state if add else self.table.details.rename_states)()

    def turn(self, by: int) -> None:
        shows = (self.show_live, self.edit_table, self.show_explanation, self.show_data)
        shows[(self.currentIndex() + by) % len(shows)]()

    def _bring_up(self, tab: QWidget) -> None:
        self.show()
        self.setCurrentWidget(tab)

    def _edit_cell(self, node: NodeId, row: int, state: int) -> None:
        # Selecting leaves the focus where it is, so that its bars can be watched meanwhile.
        self._session.selection.choose(Chosen.of([node]))
        self.edit_table()
        self.table.grid.move_to(Cell(row, min(state, self.table.grid.table.state_count - 1)))

    def show_explanation(self, topic: str = "") -> None:
        if topic:
            self.explain.show_topic(topic)
        self._bring_up(self.explain)
        (self.explain.sheet if topic else self.explain.topics).setFocus()

    def show_data(self, page: Page | None = None) -> None:
        if page:
            self.data.desk.turn_to(page)
        self._bring_up(self.data)
        self.data.sheet.setFocus()

    def show_live(self) -> None:
        self._bring_up(self.live)
        self.live.setFocus()

    def _flag_drafts(self) -> None:
        drafts = self._session.document.revision.drafts
        index, text = self.indexOf(self.table), "Table (draft)" if drafts else "Table"
        if text != self.tabText(index):  # setting it lays the whole panel out again
            self.setTabText(index, text)
