"""Everything that the Explain tab knows, by node name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bneditor.errors import ModelError
from bneditor.graph import equivalence, separators, structure
from bneditor.graph.paths import PathFinder
from bneditor.inference import assumptions, influence, sensitivity, shapley
from bneditor.inference.dependence import Dependence, dependence
from bneditor.inference.engine import Engine
from bneditor.inference.inquiry import Inquiry
from bneditor.model.dag import Arrow, NodeId
from bneditor.model.evidence import Named, resolve, without
from bneditor.model.names import NamePair
from bneditor.model.snapshot import Model
from bneditor.model.table import Array, row_condition
from bneditor.teaching import catalogue, parameters
from bneditor.teaching.case import Case
from bneditor.teaching.plain import as_text
from bneditor.teaching.topics import changes, factorisation, paths, population
from bneditor.teaching.topics.structure import reversed_in_turn, turnable

type Names = str | Iterable[str]


class Path(NamedTuple):
    nodes: list[str]
    open: bool
    reason: str
    text: str  # with its arrows
    kinds: list[str]  # chain, fork or collider, for each inner node


class Change(NamedTuple):
    node: str
    state: str
    before: float
    after: float
    explained_away: bool


class Entry(NamedTuple):
    node: str
    state: str
    given: dict[str, str]
    value: float
    derivative: float
    halved: float  # the posterior if the entry's odds were halved
    doubled: float


def _count(most: int) -> int:
    if most < 1:
        raise ModelError(f"`most` must be at least 1, not {most}.")
    return most


class Reasoner:
    """Questions about a model under one body of evidence.

    A finding on a node that is asked about is set aside for that question.
    """

    def __init__(
        self,
        model: Model,
        evidence: Named | None = None,
        *,
        do: Named | None = None,
        likelihood: Mapping[str, Sequence[float]] | None = None,
    ) -> None:
        self._model = model
        self._network = model.network
        self._evidence = resolve(model.network, evidence, do, likelihood)
        self._inquiry = Inquiry(Engine(model))

    def _case(
        self, x: Names = (), y: Names = (), state: str | None = None, last: str | None = None
    ) -> Case:
        first = self._network.ids(x)
        index = self._network[first[0]].state_index(state) if first and state is not None else 0
        newest = [*self._evidence][-1:] if last is None else self._network.ids(last)
        if not self._evidence.keys() >= set(newest):
            raise ModelError(f'"{last}" has no finding, so it cannot have the last one.')
        previous = without(self._evidence, newest)
        case = Case(
            self._inquiry, self._evidence, first, self._network.ids(y), index, previous=previous
        )
        case.check_apart()
        return case

    def _about(self, *sides: Names, state: str | None = None) -> Case:
        case = self._case(sides[0], sides[1] if sides[1:] else (), state)
        if not all([case.first, case.second][: len(sides)]):
            raise ModelError("The question needs at least one node on each side.")
        return case

    def _ask_about_one(self, node: Names, state: str | None = None) -> Case:
        case = self._about(node, state=state)
        if len(case.first) > 1:
            raise ModelError(f"node must be one name, not {case.names(case.first)}.")
        return case

    def _sorted(self, nodes: Iterable[NodeId]) -> list[str]:
        return self._network.names(self._network.in_order(set(nodes)))

    def _pairs(self, arrows: Iterable[Arrow]) -> list[NamePair]:
        return [(self._network[a].name, self._network[b].name) for a, b in arrows]

    def explain(
        self,
        topic: str,
        x: Names = (),
        y: Names = (),
        *,
        state: str | None = None,
        last: str | None = None,
    ) -> str:
        """A topic of the Explain tab, as text. For "changes", `last` names the newest finding."""
        selected = catalogue.topic_named(topic)
        if state is not None and not selected.takes_state:
            raise ModelError(f'The topic "{topic}" takes no state, but "{state}" was given.')
        if last is not None and selected.write is not changes.write:
            raise ModelError(f'Only the topic "changes" takes last, not "{topic}".')
        report = catalogue.explain(selected, self._case(x, y, state, last))
        return as_text(report, self._network)

    def paths(self, x: Names, y: Names, most: int = paths.MOST_PATHS) -> list[Path]:
        """Open paths first, shortest first. If any is open, the first one is."""
        case = self._about(x, y)
        return [
            Path(
                self._network.names(path.nodes),
                path.is_open,
                paths.reason(self._network, self._evidence, path),
                paths.path_text(self._network, path),
                [junction.kind.value for junction in path.junctions],
            )
            for path in PathFinder(case.given, case.first, case.second).listing(_count(most)).paths
        ]

    def separator(self, x: Names, y: Names) -> list[str] | None:
        """A minimal set of further nodes, none latent, that would separate x and y; or None."""
        case = self._about(x, y)
        found = separators.minimal_separator(
            case.given, case.first, case.second, self._network.latent
        )
        return None if found is None else self._sorted(found)

    def dependence(self, x: Names, y: Names) -> Dependence:
        case = self._about(x, y)
        return dependence(self._inquiry, case.first, case.second, case.others)

    def joint(self, nodes: Names) -> Array:
        """P(nodes | evidence), with an axis for each node."""
        case = self._about(nodes)
        return self._inquiry.joint(case.first, case.others)

    def changes(self, last: str | None = None) -> list[Change]:
        """What the finding on `last`, by default the last one given, did to the other nodes."""
        case, found = self._case(last=last), []
        for move in changes.moves(case):
            (node, state, before, after), away = changes.examined(case, move)
            owner = self._network[node]
            found.append(
                Change(
                    owner.name, (owner.states or ["mean"])[state], before, after, away is not None
                )
            )
        return found

    def shares(self, node: str, state: str | None = None) -> dict[str, float]:
        """What each finding adds to the probability of the state, or to a continuous mean."""
        case = self._ask_about_one(node, state)
        found = shapley.compute_shares(self._inquiry, case.node, case.state, case.others)
        return {case.name(finding): share for finding, share in found.shares.items()}

    def most_telling(self, node: str) -> dict[str, float]:
        """The bits that each node would tell about this one, the most first."""
        case = self._ask_about_one(node)
        ranked = influence.most_telling(self._inquiry, case.node, case.others)
        return {case.name(other): bits for other, bits in ranked}

    def population(self, node: str) -> population.Population:
        return population.population(self._ask_about_one(node))

    def sensitivity(self, node: str, state: str | None = None, most: int = 12) -> list[Entry]:
        case, entries = self._ask_about_one(node, state), []
        for owner_id, row, column, *numbers in sensitivity.levers(
            self._inquiry, case.node, case.state, case.others, _count(most)
        ):
            owner = self._network[owner_id]
            given = dict(row_condition(row, parameters.headings(self._network, owner)))
            entries.append(
                Entry(owner.name, parameters.columns(self._network, owner)[column], given, *numbers)
            )
        return entries

    def adjustment_sets(self, cause: Names, effect: Names, most: int = 8) -> list[list[str]]:
        """Minimal back-door sets without latent nodes. Evidence plays no part."""
        case = self._about(cause, effect)
        found, _ = separators.adjustment_sets(
            self._network.dag,
            case.first,
            case.second,
            self._network.latent,
            self._inquiry.checkpoint,
            _count(most),
        )
        return [self._sorted(members) for members in found]

    def find_unset_tables(self, nodes: Names) -> list[str]:
        """Return the nodes whose rows that are not set affect the posterior of any of `nodes`."""
        case = self._about(nodes)
        return self._sorted(assumptions.find_unset_tables(self._network, case.first, case.others))

    def ancestors(self, node: str) -> list[str]:
        return self._sorted(self._network.dag.ancestry(ids := self._network.ids(node)) - set(ids))

    def descendants(self, node: str) -> list[str]:
        return self._sorted(self._network.dag.descent(ids := self._network.ids(node)) - set(ids))

    def independencies(self) -> list[tuple[str, list[str], list[str]]]:
        """Statements (node, others, given) from which all that the graph implies follows."""
        names = self._network.names
        claims = structure.implied_independencies(self._network.dag)
        return [
            (self._network[node].name, names(others), names(given))
            for node, others, given in claims
        ]

    def moral_links(self) -> list[NamePair]:
        """The links that the moral graph adds to the arrows."""
        return self._pairs(structure.marriages(self._network.dag))

    def v_structures(self) -> list[list[str]]:
        return [self._network.names(triple) for triple in structure.v_structures(self._network.dag)]

    def reversible_arrows(self) -> list[NamePair]:
        """The arrows that are not compelled."""
        return self._pairs(sorted(equivalence.reversible_arrows(self._network.dag)))

    def equivalent_models(self, most: int = 200) -> Iterator[Model]:
        """Models with equivalent graphs and the same joint, this one first."""
        members, _ = equivalence.equivalent_graphs(
            self._network.dag, _count(most), self._inquiry.checkpoint
        )
        members = turnable(self._network, members)
        return (reversed_in_turn(self._model, member.reversals) for member in members)

    def latex(self) -> str:
        """The factorisation of the joint, for LaTeX with amsmath."""
        return factorisation.latex(self._network)
