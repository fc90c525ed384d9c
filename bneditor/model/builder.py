"""The one path by which readers and programs turn names and numbers into a model."""

import graphlib
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Self

from bneditor.errors import CycleError, ModelError, located, suggestion
from bneditor.model import limits, specs
from bneditor.model.diagram import Diagram, Point
from bneditor.model.gaussian import Gaussian
from bneditor.model.intervals import NamedIntervals, parse_interval
from bneditor.model.network import (
    DEFAULT_STATES,
    Distribution,
    Network,
    Node,
    as_declared,
    check_distinct_parents,
    check_names,
    check_parents,
    check_size,
)
from bneditor.model.noisy import NoisyMax
from bneditor.model.sizing import checked_cells
from bneditor.model.snapshot import Model
from bneditor.model.specs import KINDS, Family, Spec
from bneditor.model.table import Array, Table, check_cells

type Rows = Sequence[Sequence[float] | None] | Array
_READERS: dict[str, tuple[type[Distribution], Callable[[Family, Spec], Distribution]]] = {
    "table": (Table, specs.read_table),
    "noisy": (NoisyMax, specs.read_noisy),
    "deterministic": (Table, specs.read_chosen),
    "gaussian": (Gaussian, specs.read_gaussian),
}


@dataclass(frozen=True, slots=True)
class _Entry:
    id: int
    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    kind: str
    spec: Spec
    description: str
    latent: bool
    identifier: str
    counts: Spec
    intervals: Mapping[str, str] | None


def _is_name_list(names: object) -> bool:
    if isinstance(names, str) or not isinstance(names, Collection):
        return False
    return all(isinstance(name, Hashable) for name in names)


def _is_gate(kind: str, spec: Spec) -> bool:
    return kind == "deterministic" and specs.is_function(spec)


def _gates_in_order(entries: Mapping[str, _Entry]) -> list[str]:
    gates = {name: e.parents for name, e in entries.items() if _is_gate(e.kind, e.spec)}
    try:
        return [name for name in graphlib.TopologicalSorter(gates).static_order() if name in gates]
    except graphlib.CycleError as error:
        raise CycleError(error.args[1]) from None


def _parse_intervals(entry: _Entry, states: Sequence[str]) -> NamedIntervals:
    if entry.intervals is None:
        return ()
    with located(f'Node "{entry.name}", "intervals"'):
        if not isinstance(entry.intervals, Mapping):
            raise ModelError("expected a mapping from state to interval.")
        if unknown := entry.intervals.keys() - set(states):
            raise ModelError(f'there is no state "{min(map(str, unknown))[:80]}".')
        return tuple((state, parse_interval(text)) for state, text in entry.intervals.items())


class Builder:
    """Collects nodes in any order; `build` checks them and returns the model."""

    def __init__(
        self, title: str = "", description: str = "", author: str = "", *, format_version: int = 2
    ) -> None:
        """`format_version` is that of the file whose defaults apply to what `add` is not given."""
        self._by_level = format_version > 1
        self._title = title
        self._author = author
        self._description = description
        self._entries: dict[str, _Entry] = {}
        self._positions: dict[int, Point] = {}

    def add(
        self,
        name: str,
        states: Sequence[str] | None = None,
        parents: Sequence[str] = (),
        table: Rows | None = None,
        *,
        description: str = "",
        position: Point | None = None,
        latent: bool = False,
        identifier: str = "",
        noisy: Spec = None,
        deterministic: Spec = None,
        gaussian: Spec = None,
        counts: Spec = None,
        intervals: Mapping[str, str] | None = None,
    ) -> Self:
        """Add a node. `table` has a row for each parent combination, the last parent fastest.

        A table or a row given as None is uniform and marked as not set. In its place, `noisy`,
        `deterministic` or `gaussian` takes what the file format has under that key, as does
        `counts`. `intervals` gives the numbers that states stand for: {"Fever": "[38, 42]"}.
        """
        if not _is_name_list(parents) or not (states is None or _is_name_list(states)):
            raise ModelError(f'The states and the parents of "{name}" must be lists of names.')
        if not isinstance(description, str) or not isinstance(identifier, str):
            raise ModelError(f'The description and the identifier of "{name}" must be text.')
        given = zip(KINDS, (table, noisy, deterministic, gaussian), strict=True)
        (kind, spec), *more = [each for each in given if each[1] is not None] or [("table", None)]
        if more:
            raise ModelError(f'Node "{name}" cannot have both "{kind}" and "{more[0][0]}".')
        stateless = states is None and (kind == "gaussian" or _is_gate(kind, spec))
        states = () if stateless else DEFAULT_STATES if states is None else states
        check_names(name, list(states), stateless or kind == "gaussian")
        if kind == "noisy" and not parents and isinstance(spec, Mapping):
            parents = list(causes) if isinstance(causes := spec.get("causes"), Mapping) else ()
        if name in self._entries:
            raise ModelError(f'Two nodes cannot share the name "{name}".')
        node = len(self._entries)
        check_size(node + 1, 0)
        if position is not None:
            self._positions[node] = checked_point(position, f'"{name}"')
        self._entries[name] = _Entry(
            node,
            name,
            tuple(states),
            tuple(parents),
            kind,
            spec,
            description,
            bool(latent),
            identifier,
            counts,
            intervals,
        )
        return self

    def build(self) -> Model:
        entries = {name: self._with_parents(entry) for name, entry in self._entries.items()}
        states = {name: entry.states for name, entry in entries.items()}

        def family(entry: _Entry) -> Family:
            parents = {parent: states[parent] for parent in entry.parents}
            check_parents(entry.name, entry.kind == "gaussian", parents)
            return Family(entry.name, states[entry.name], parents, self._by_level)

        # A function's states follow from its parents', so functions come first.
        built: dict[str, Distribution] = {}
        cells = 0
        for name in _gates_in_order(entries):
            built[name], names = specs.read_gate(family(entries[name]), entries[name].spec)
            states[name] = tuple(names)
            check_cells(cells := cells + built[name].cells)
        families = {name: family(entry) for name, entry in entries.items()}
        rest = [(name, *_READERS[e.kind]) for name, e in entries.items() if name not in built]
        check_cells(cells + sum(checked_cells(n, kind, families[n].shape) for n, kind, _ in rest))
        built |= {name: read(families[name], entries[name].spec) for name, _, read in rest}
        for name, entry in entries.items():
            if entry.counts is not None:
                built[name] = specs.read_counts(families[name], built[name], entry.counts)
        network = Network(
            Node(
                entry.id,
                name,
                states[name],
                tuple(entries[parent].id for parent in entry.parents),
                built[name],
                entry.description,
                entry.latent,
                entry.identifier,
                _parse_intervals(entry, states[name]),
            )
            for name, entry in entries.items()
        )
        diagram = Diagram(dict(self._positions))
        return Model(
            network, diagram, title=self._title, description=self._description, author=self._author
        )

    def _with_parents(self, entry: _Entry) -> _Entry:
        parents = tuple(as_declared(name, self._entries) for name in entry.parents)
        for parent in parents:
            if parent not in self._entries:
                raise ModelError(
                    f'Node "{entry.name}": its parent "{parent}" is not a node.'
                    + suggestion(str(parent), self._entries)
                )
        check_distinct_parents(entry.name, parents)
        return replace(entry, parents=parents)


def checked_point(point: Point, owner: str) -> Point:
    is_pair = isinstance(point, Collection) and len(point) == 2
    if not is_pair or not all(isinstance(v, Real) and abs(v) <= limits.COORDINATE for v in point):
        raise ModelError(
            f"The position of {owner} must be two numbers within ±{limits.COORDINATE:,.0f}."
        )
    return float(point[0]), float(point[1])
