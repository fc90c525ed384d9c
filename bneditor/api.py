"""Questions about whole models and their graphs, asked by node name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from bneditor.editing import discretisation
from bneditor.editing import kinds as node_kinds
from bneditor.editing import nodes as node_edits
from bneditor.editing.removal_notes import describe_absorbed_placeholders
from bneditor.errors import ModelError, listing
from bneditor.formats.files import warn
from bneditor.graph.blanket import Role, blanket
from bneditor.graph.given import Given
from bneditor.graph.separation import connected, separation
from bneditor.model.builder import Builder
from bneditor.model.gate import Function
from bneditor.model.intervals import format_intervals
from bneditor.model.snapshot import Model
from bneditor.model.specs import KINDS, spec_of
from bneditor.notation import Notation
from bneditor.teaching.comparison import TOLERANCE, Comparison, compare_networks
from bneditor.teaching.quiz.compose import Quiz, compose
from bneditor.teaching.quiz.question import Kind

if TYPE_CHECKING:
    import networkx


class Blanket(NamedTuple):
    """Each member is listed once: a co-parent that is also a parent or a child counts as that."""

    parents: list[str]
    children: list[str]
    coparents: list[str]


def d_separated(
    model: Model, x: str | Iterable[str], y: str | Iterable[str], given: str | Iterable[str] = ()
) -> bool:
    """Whether `given` blocks every path between x and y. Each is a name or several."""
    first, second, observed = (set(model.network.ids(names)) for names in (x, y, given))
    if not first or not second:
        raise ModelError("d-separation needs at least one node on each side.")
    if both := first & second:
        raise ModelError(
            f'"{model.network[min(both)].name}" is on both sides of the question. '
            "d-separation is about different nodes."
        )
    if both := (first | second) & observed:
        raise ModelError(
            f'"{model.network[min(both)].name}" is both asked about and given. A given node is '
            "known already, so nothing can tell more about it: leave it out of one of the two."
        )
    return second.isdisjoint(connected(Given(model.network.dag, frozenset(observed)), first))


def d_connected_nodes(model: Model, node: str, given: str | Iterable[str] = ()) -> list[str]:
    """The other unobserved nodes that have an open path to `node`, as the editor shows them."""
    network = model.network
    found = separation(Given(network.dag, frozenset(network.ids(given))), network.named(node).id)
    return network.names(network.in_order(found.connected))


def markov_blanket(model: Model, node: str) -> Blanket:
    network = model.network
    roles = blanket(network.dag, network.named(node).id)
    return Blanket(*(network.names(n for n in roles if roles[n] is role) for role in Role))


def discretise(model: Model, node: str, bins: int | Sequence[float] = 4) -> Model:
    """Discretise `node` into `bins` equally likely bins, or at the cut points `bins`.

    Its continuous ancestors are discretised too. Raises `InexactEditError` if a marginal would be
    distorted, and `TooLargeError` if the result does not fit in memory.
    """
    return discretisation.discretise(model, model.network.named(node).id, bins)


def remove_nodes(model: Model, names: str | Iterable[str], *, force: bool = False) -> Model:
    """Return the model without these nodes, as the editor's Delete leaves it.

    Each child gets its exact distribution given its remaining parents. Raises `InexactEditError`
    if that cannot be represented or does not fit in memory. With `force`, the edit is done all the
    same, in the way that the error describes. Dropped draft rows are a `ConversionWarning`, as are
    rows that were not set and went into the new numbers.
    """
    edited = node_edits.remove_nodes(model, model.network.ids(names), force)
    warn("The model", describe_absorbed_placeholders(model.network, edited.network))
    return _warn_of_dropped_drafts(model, edited)


def change_kind(model: Model, node: str, kind: str, *, force: bool = False) -> Model:
    """To "table", "noisy", "chosen", "continuous", or a function such as "and" or "sum".

    A node that becomes continuous is marginalised out of its children, as in `remove_nodes`.
    """
    chosen = node_kinds.Kind.matching(kind) or Function.matching(kind)
    if chosen is None:
        known = listing([*node_kinds.Kind, *Function], 99)
        raise ModelError(f'There is no kind "{kind}". There are {known}.')
    edited = node_kinds.change_kind(model, model.network.named(node).id, chosen, force)
    return _warn_of_dropped_drafts(model, edited)


def _warn_of_dropped_drafts(original: Model, edited: Model) -> Model:
    """Return `edited`, after a `ConversionWarning` if a node of it lost draft rows."""
    warn("The model", original.describe_dropped_drafts(edited))
    return edited


def compare(first: Model, second: Model, tolerance: float = TOLERANCE) -> Comparison:
    """How two models differ. Probabilities within `tolerance` of each other count as equal."""
    return compare_networks(first.network, second.network, tolerance)


def quiz(
    model: Model,
    count: int = 10,
    seed: int = 1,
    kinds: str | Iterable[str] | None = None,
    about: str | Iterable[str] = (),
    notation: str = "percent",
) -> Quiz:
    """The same seed gives the same questions. `about` names a piece to take by itself."""
    wanted = [kinds] if isinstance(kinds, str) else Kind if kinds is None else kinds
    nodes = model.network.ids(about)
    return compose(model, count, seed, wanted, nodes, Notation.named(notation))


def to_networkx(model: Model) -> networkx.DiGraph[str]:
    """A graph of node names, with the attributes that `from_networkx` reads."""
    import networkx  # slow to import, and no command needs it

    graph: networkx.DiGraph[str] = networkx.DiGraph(title=model.title)
    for node in model.network:
        kind, spec = spec_of(model.network, node)
        graph.add_node(
            node.name,
            states=list(node.states),
            parents=model.parents(node.name),
            **{kind: spec},
            description=node.description,
            latent=node.latent,
            **{"identifier": node.identifier} if node.identifier else {},
            **{"intervals": format_intervals(node.intervals)} if node.intervals else {},
            position=model.diagram.positions.get(node.id),
        )
    graph.add_edges_from((parent, name) for name in model.names for parent in model.parents(name))
    return graph


def from_networkx(graph: networkx.DiGraph[Any]) -> Model:
    """A model from a directed graph.

    The node attributes `states`, `parents`, `description`, `latent`, `position` and the one that
    holds its distribution are optional, but rows over several parents need `parents` for their
    order.
    """
    if not graph.is_directed():
        raise ModelError("A Bayesian network needs a directed graph.")
    builder = Builder(graph.graph.get("title", ""))
    for node, data in graph.nodes(data=True):
        incoming = [str(parent) for parent in graph.predecessors(node)]
        parents = [str(name) for name in data.get("parents", incoming)]
        given = {kind: data.get(kind) for kind in KINDS}
        by_rows = any(not isinstance(spec, str | Mapping | None) for spec in given.values())
        if sorted(parents) != sorted(incoming):
            raise ModelError(f'Node "{node}": its "parents" attribute differs from its arrows.')
        if by_rows and len(parents) > 1 and "parents" not in data:
            raise ModelError(f'Node "{node}": its table needs "parents" to give their order.')
        builder.add(
            str(node),
            data.get("states"),
            parents,
            **given,
            description=data.get("description", ""),
            position=data.get("position"),
            latent=data.get("latent", False),
            identifier=data.get("identifier", ""),
            intervals=data.get("intervals"),
        )
    return builder.build()
