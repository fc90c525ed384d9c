"""What typing, pasting and the table's buttons do to the numbers."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bneditor.editing import tables
from bneditor.editing.replacing import with_nodes
from bneditor.errors import ModelError, counted
from bneditor.model.drafts import Row, Rows
from bneditor.model.gate import Gate
from bneditor.model.gaussian import Gaussian, checked_deviation, checked_number
from bneditor.model.network import Node
from bneditor.model.table import row_place
from bneditor.notation import parse_number, parse_probability
from bneditor.ui.panels.table.grid_model import Cell, GridModel
from bneditor.ui.state.document import Revision
from bneditor.ui.state.session import Session

READ_ONLY = "The full table follows from the rows. To edit it, change the node's kind to Table."


class _Run(NamedTuple):
    """Cells of one row typed from left to right, with no other edit between them."""

    start: Node
    row: int
    values: Mapping[int, float]
    revision: Revision

    def continues(self, node: Node, cell: Cell, revision: Revision) -> bool:
        same_row = (node.id, cell.row) == (self.start.id, self.row)
        return same_row and revision is self.revision and cell.state > max(self.values)


class Entry:
    """A row is completed for the user as soon as all of its cells but one have been given."""

    def __init__(self, session: Session, grid: GridModel) -> None:
        self._session = session
        self._grid = grid
        self._run: _Run | None = None

    def _commit(self, label: str, rows: Rows, fallback: Node | None = None) -> None:
        """`fallback` is the node whose rows stay in use where these are drafts."""
        if self._grid.full:
            self._session.refuse(READ_ONLY)
        elif node := self._grid.node:
            model = self._session.document.revision.model
            entered, drafts = tables.enter_rows(model, node.id, rows)
            if drafts and fallback:
                entered = with_nodes(model, fallback)
            others = {row: draft for row, draft in self._grid.drafts.items() if row not in rows}
            self._session.edit_table(label, entered, node.id, {**others, **drafts})

    def _given(self, row: int, values: Mapping[int, float]) -> Row:
        new = tables.with_values(self._grid.row(row), values)
        missing = [state for state in range(len(new)) if state not in values]
        return (
            tables.completed(new, missing[0]) if len(missing) == 1 and not self._grid.plain else new
        )

    def read(self, text: str) -> float:
        return parse_number(text) if self._grid.plain else parse_probability(text)

    def _checked(self, cell: Cell, value: float) -> float:
        assert self._grid.node
        found = self._grid.node.distribution
        if isinstance(found, Gate):
            return found.checked_input(value)
        if isinstance(found, Gaussian) and cell.state == len(self._grid.columns) - 1:
            return checked_deviation(value)
        return checked_number(value, "It")

    def choose(self, cell: Cell) -> None:
        """Make this the state of its row."""
        self._commit(
            "Choose State",
            {cell.row: tuple(float(s == cell.state) for s in range(len(self._grid.columns)))},
        )

    def type(self, cell: Cell, text: str) -> None:
        assert self._grid.node
        if self._grid.full:
            raise ModelError(READ_ONLY)
        try:
            value = self._checked(cell, self.read(text))
        except ModelError as error:
            place = row_place(self._grid.node.name, cell.row, self._grid.headings)
            raise ModelError(f"{place}: {error}") from None
        run, document = self._run, self._session.document
        if run is None or not run.continues(self._grid.node, cell, document.revision):
            run = _Run(self._grid.node, cell.row, {}, document.revision)
        values = {**run.values, cell.state: value}
        # If the row ends as a draft, what was completed on the way must not stay in use either.
        self._commit("Type in Table", {cell.row: self._given(cell.row, values)}, run.start)
        self._run = run._replace(values=values, revision=document.revision)

    def end_run(self) -> None:
        """The next number typed stands alone, and does not count with those before it."""
        self._run = None

    def pass_over(self, cell: Cell) -> None:
        """Enter, with nothing typed: the last cell of a draft takes what the others leave."""
        row = self._grid.row(cell.row)
        if cell.row in self._grid.drafts and cell.state == len(row) - 1:
            self._commit("Complete Row", {cell.row: tables.completed(row, cell.state)})

    def paste(self, block: Sequence[Sequence[float]], chosen: Mapping[int, Sequence[int]]) -> None:
        """Paste at the selection's corner. One row, or one number, fills all that is selected."""
        grid = self._grid
        assert grid.node
        if grid.transposed:
            block = list(zip(*block, strict=True))
        top = min(chosen)
        rows = list(chosen) if len(block) == 1 else list(range(top, top + len(block)))
        left, width = chosen[top][0], len(block[0])
        if rows[-1] >= grid.row_count or left + width > len(grid.columns):
            size = f"{counted(len(block), 'parent combination')} by {counted(width, 'state')}"
            raise ModelError(f"Nothing was pasted: {size} do not fit from the selected cell.")
        changed = {}
        for offset, row in enumerate(rows):
            values = dict(enumerate(block[offset % len(block)], left))
            if len(block) == width == 1:
                values = dict.fromkeys(chosen[row], block[0][0])
            try:
                values = {s: self._checked(Cell(row, s), value) for s, value in values.items()}
            except ModelError as error:
                raise ModelError(f"Nothing was pasted. Row {row + 1}: {error}") from None
            changed[row] = self._given(row, values)
        self._commit("Paste in Table", changed)

    def fill(
        self,
        label: str,
        chosen: Mapping[int, Sequence[int]],
        change: Callable[[Row, Sequence[int]], Row],
    ) -> None:
        """Change the selected cells of each row. A lone cell stands for its whole row."""
        rows = {}
        for row, states in chosen.items():
            old = self._grid.row(row)
            rows[row] = change(old, states if len(states) > 1 else range(len(old)))
        self._commit(label, rows)

    def normalise(self, rows: Sequence[int]) -> None:
        drafts = {row: self._grid.drafts[row] for row in rows if row in self._grid.drafts}
        if not drafts:
            self._session.tell("These rows already sum to 1.")
        elif not all(map(any, drafts.values())):
            self._session.refuse("A row of zeros cannot be normalised: type a number in it.")
        self._commit("Normalise", {row: tables.normalised(d) for row, d in drafts.items()})

    def discard_drafts(self) -> None:
        if node := self._grid.node:
            self._session.edit_table("Discard Drafts", self._session.model, node.id, {})

    def drag(self, cell: Cell, start: Row, value: float, finished: bool) -> None:
        assert self._grid.node
        rows = {cell.row: tables.dragged(start, cell.state, value)}
        if finished:
            self._commit("Drag Bar", rows)
        else:
            document = self._session.document
            document.preview(
                tables.enter_rows(document.revision.model, self._grid.node.id, rows)[0]
            )
