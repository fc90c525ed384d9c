"""Every answer that a web page can be asked for, worked out beforehand.

Parts of the network that are not joined have tables of their own, so their sizes add and do not
multiply. Nodes are known to the page by their place in the network's order.
"""

import functools
import itertools
import math
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from bneditor.errors import TooLargeError
from bneditor.graph.blanket import blanket
from bneditor.graph.given import Given
from bneditor.graph.separation import separation
from bneditor.inference.engine import Engine
from bneditor.inference.result import Result
from bneditor.inference.transforms import prune_to_ancestors
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Finding, Observation, interventions, shown_as
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.notation import Notation, format_count, format_distribution
from bneditor.progress import Checkpoint
from bneditor.teaching.curves import Axis, curve, spread_values, summary

MOST_COMBINATIONS = 20_000
MOST_NUMBERS = 500_000
_ALL_FOCUSABLE = 80  # nodes; each focus needs a table as large as the network
_VALUES = 5  # that can be observed on a continuous node
_CURVE_NUMBERS = 30  # what a curve counts as
_SUGGESTED_SHARE = 0.35  # of the limits


class Size(NamedTuple):
    combinations: int
    numbers: int

    def within(self, share: float = 1) -> bool:
        return (
            self.combinations <= share * MOST_COMBINATIONS and self.numbers <= share * MOST_NUMBERS
        )

    def __str__(self) -> str:
        return (
            f"{format_count(self.combinations)} combinations of findings and "
            f"{format_count(self.numbers)} probabilities"
        )


LIMIT = Size(MOST_COMBINATIONS, MOST_NUMBERS)


class _Pool:
    """Numbers the distinct values, so that each is written once."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}

    def number(self, value: Hashable) -> int:
        return self.numbers.setdefault(value, len(self.numbers))


class Coverage:
    """What a page must be able to answer: its scenes' findings, with any clicks on top."""

    def __init__(self, model: Model) -> None:
        self.network = model.network
        self.parts = model.network.dag.parts()
        self._values: dict[NodeId, list[Observation]] = {}
        self._scenes = [{}, model.evidence, *(step.evidence for step in model.lesson)]
        self._focused = {model.view.focus, *(step.focus for step in model.lesson)}

    def choices(self, node: NodeId) -> list[Observation]:
        """What a reader can observe: any state, or one of a few values."""
        if count := len(self.network[node].states):
            return [Observation(state) for state in range(count)]
        if node not in self._values:
            priors = Engine(prune_to_ancestors(self.network, [node])).estimate({})
            values = spread_values(priors.density(node), _VALUES)
            self._values[node] = [Observation(value=value) for value in values]
        return self._values[node]

    def is_click(self, node: NodeId, finding: Finding, free: Collection[NodeId]) -> bool:
        return node in free and finding in self.choices(node)

    def fixed_part(
        self, scene: Evidence, part: Collection[NodeId], free: Collection[NodeId]
    ) -> Evidence:
        """The findings in this part that a reader's clicks could not enter."""
        return {n: f for n, f in scene.items() if n in part and not self.is_click(n, f, free)}

    def bases(self, part: Collection[NodeId], free: Collection[NodeId]) -> list[Evidence]:
        members = set(part)
        found = (self.fixed_part(scene, members, free) for scene in self._scenes)
        return list({frozenset(base.items()): base for base in found}.values())

    def size(self, clickable: Collection[NodeId]) -> Size:
        combinations = numbers = 0
        for part in self.parts:
            sizes = self.network.sizes(node for node in part if node in clickable)
            count = math.prod((size or _VALUES) + 1 for size in sizes) * len(
                self.bases(part, clickable)
            )
            combinations += count
            numbers += count * sum(size or _CURVE_NUMBERS for size in self.network.sizes(part))
        return Size(combinations, numbers)

    def check(self, clickable: Collection[NodeId]) -> None:
        if not (size := self.size(clickable)).within():
            raise TooLargeError(
                f"The page would hold {size}. The limit is {LIMIT}: make fewer nodes clickable."
            )

    def suggested(self) -> list[NodeId]:
        """All the nodes if they fit; else those that the scenes observe, a hub, and then leaves."""
        network = self.network
        if self.size(network.nodes).within():
            return list(network.nodes)
        used = [node for scene in self._scenes for node in scene]
        rest = sorted(network, key=lambda n: (bool(network.dag.children[n.id]), len(n.states)))
        hub = max(network.nodes, key=lambda node: len(network.dag.children[node]))
        wanted = dict.fromkeys([*used, *(n.id for n in (network[hub], *rest) if not n.latent)])
        chosen: set[NodeId] = set()
        for node in itertools.islice(wanted, 60):
            if self.size({*chosen, node}).within(_SUGGESTED_SHARE):
                chosen.add(node)
        return network.in_order(chosen)

    def focusable(self, clickable: Collection[NodeId]) -> set[NodeId]:
        nodes = self.network.nodes
        return {n for n in nodes if len(nodes) <= _ALL_FOCUSABLE or n in clickable} | (
            nodes.keys() & self._focused
        )


class Tabulator:
    def __init__(
        self,
        coverage: Coverage,
        clickable: Collection[NodeId],
        notation: Notation,
        stop: Checkpoint,
    ) -> None:
        self._clickable = set(clickable)
        coverage.check(self._clickable)
        self._coverage = coverage
        self._notation = notation
        self._stop = stop
        self.focusable = coverage.focusable(self._clickable)
        self.place = {node: index for index, node in enumerate(coverage.network.nodes)}
        self._distributions = _Pool()
        self._relations = _Pool()
        self._known = functools.lru_cache(maxsize=2**16)(self._distribution)

    def start(self, evidence: Evidence) -> dict[str, object]:
        """Where in the tables a scene starts: each part's base, and the clicks on top."""
        bases = [
            self._coverage.bases(part, self._clickable).index(
                self._coverage.fixed_part(evidence, set(part), self._clickable)
            )
            for part in self._coverage.parts
        ]
        clicks = {
            self.place[node]: self._coverage.choices(node).index(finding)
            for node, finding in evidence.items()
            if isinstance(finding, Observation)
            and self._coverage.is_click(node, finding, self._clickable)
        }
        return {"bases": bases, "clicks": clicks}

    def tables(self) -> dict[str, object]:
        parts = [self._part(part) for part in self._coverage.parts]
        return {
            "parts": parts,
            "distributions": list(self._distributions.numbers),
            "relations": list(self._relations.numbers),
        }

    def _part(self, part: Sequence[NodeId]) -> dict[str, object]:
        whole = self._coverage.network
        network = Network(map(whole.__getitem__, part))
        free, engine = [node for node in part if node in self._clickable], Engine(network)
        return {
            "nodes": self._places(part),
            "clickable": self._places(free),
            "tables": [
                {
                    "posteriors": self._posteriors(engine, base, free),
                    "relations": [
                        self._graph(network, evidence)
                        for evidence in _combinations(
                            base, {node: [Observation()] for node in free}
                        )
                    ],
                }
                for base in self._coverage.bases(part, self._clickable)
            ],
        }

    def _posteriors(self, engine: Engine, base: Evidence, free: list[NodeId]) -> list[object]:
        """For each combination, every node's distribution, or else the nodes that conflict."""
        rows: list[object] = []
        # A click replaces an intervention, which changes what is possible, so each set has its own.
        conflicts_under: dict[frozenset[NodeId], list[Evidence]] = {}
        for evidence in _combinations(base, {node: self._coverage.choices(node) for node in free}):
            self._stop()
            conflicts = conflicts_under.setdefault(frozenset(interventions(evidence)), [])
            conflict = next((c for c in conflicts if c.items() <= evidence.items()), None)
            if conflict is None:
                result = engine.infer(evidence, self._stop)
                if result.possible:
                    rows.append([self._belief(result, node) for node in engine.network.nodes])
                    continue
                conflicts.append(conflict := result.conflicting)
            rows.append({"conflict": self._places(conflict)})
        return rows

    def labels(self, node: NodeId) -> list[str]:
        found = self._coverage.network[node]
        listed = self._coverage.choices(node) if found.states or node in self._clickable else []
        return [shown_as(found, finding) for finding in listed]

    def _belief(self, result: Result, node: NodeId) -> int:
        if node not in result.densities:
            return self._known(tuple(result.posterior(node).tolist()))
        density = result.density(node)
        shape = curve(density, axis := Axis.of(result.priors[node], density))
        # In a box of 200 by 100, with y upward.
        line = " ".join(f"{200 * x:.1f},{100 * y:.0f}" for x, y in shape.line)
        spikes = tuple((round(200 * x, 1), round(100 * y)) for x, y in shape.spikes)
        return self._distributions.number(((), (), (line, spikes, *axis.labels, summary(density))))

    def _distribution(self, values: tuple[float, ...]) -> int:
        texts = tuple(format_distribution(values, self._notation))
        return self._distributions.number((tuple(float(f"{v:.5g}") for v in values), texts))

    def _graph(self, network: Network, evidence: Evidence) -> dict[int, int]:
        """For each focus: the connected nodes, the open arrows' ends, and the blanket."""
        given, found = Given.of(network.dag, evidence), {}
        for focus in network.in_order(self.focusable):
            self._stop()
            sets = separation(given, focus)
            arrows = self._places(end for arrow in sorted(sets.open_arrows) for end in arrow)
            roles = tuple((self.place[n], role) for n, role in blanket(given.dag, focus).items())
            entry = (self._places(sorted(sets.connected)), arrows, roles)
            found[self.place[focus]] = self._relations.number(entry)
        return found

    def _places(self, nodes: Iterable[NodeId]) -> tuple[int, ...]:
        return tuple(self.place[node] for node in nodes)


def _combinations(
    base: Evidence, choices: Mapping[NodeId, list[Observation]]
) -> Iterable[Evidence]:
    """Each node first unclicked and then with each choice, the last node changing fastest."""
    for findings in itertools.product(*([None, *each] for each in choices.values())):
        yield {**base, **{n: found for n, found in zip(choices, findings, strict=True) if found}}
