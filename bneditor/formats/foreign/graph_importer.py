"""What the readers of graphs without probabilities share: dagitty, DOT and Tetrad."""

import itertools
from collections.abc import Sequence

from bneditor.errors import TooLargeError
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.text import at_line
from bneditor.formats.foreign.variables import Causes, Variable
from bneditor.model import limits
from bneditor.model.network import DEFAULT_STATES

_MAX_TABLE_PARENTS = 10  # with more parents, a node is noisy and needs no table


class GraphImporter(Importer):
    """Collects binary nodes and edges. Call `link_nodes` after the last edge."""

    def __init__(self, format_name: str) -> None:
        super().__init__()
        self.expects_tables = False
        self._format_name = format_name
        self._arrows: dict[tuple[Variable, Variable], None] = {}
        self._confounded: dict[frozenset[Variable], tuple[Variable, Variable]] = {}

    def ensure_node(self, name: str, line: int) -> Variable:
        return self.variables.get(name) or self.declare(Variable(name, line, DEFAULT_STATES))

    def add_edges(
        self, left: Sequence[Variable], edge: str, right: Sequence[Variable], line: int
    ) -> None:
        """Join each node of `left` to each of `right`. `edge` must be "->", "<-" or "<->"."""
        if len(self._arrows) + len(self._confounded) + len(left) * len(right) > limits.ARROWS:
            raise TooLargeError(f"The graph has over {limits.ARROWS:,} arrows.")
        for first, second in itertools.product(left, right):
            if edge == "<->" and first is not second:
                self._confounded[frozenset((first, second))] = (first, second)
            elif edge in ("->", "<-", "<->"):
                self._arrows[(first, second) if edge == "->" else (second, first)] = None
            else:
                raise at_line(
                    line,
                    f"{first.identifier} {edge} {second.identifier} has no direction. Only a DAG "
                    "can be opened: orient the edge, or export one DAG of the equivalence class.",
                )

    def link_nodes(self) -> Importer:
        """Give each node its parents, with a latent common cause for each bidirected edge."""
        self.remark(
            f"{self._format_name} holds a graph alone: all nodes are true or false, with no table "
            "set."
        )
        for first, second in self._confounded.values():
            name = f"{first.identifier[:400]} ↔ {second.identifier[:400]}"
            cause = self.declare(Variable(name, first.line, DEFAULT_STATES, latent=True))
            if first.position and second.position:
                (left, top), (right, bottom) = first.position, second.position
                cause.position = ((left + right) / 2, (top + bottom) / 2 - abs(right - left) / 4)
            self._arrows |= dict.fromkeys([(cause, first), (cause, second)])
            self.remark("Each two-headed arrow became a latent common cause: {}.", cause)
        for parent, child in self._arrows:
            child.parents.append(parent)
        for variable in self.variables.values():
            if len(variable.parents) > _MAX_TABLE_PARENTS:
                variable.rule = Causes([[None, None]] * len(variable.parents), None, (0, 1))
        return self
