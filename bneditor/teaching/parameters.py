"""What the rows and columns of a node's numbers are called, whatever its kind."""

from collections.abc import Sequence

from bneditor.errors import listing
from bneditor.model.evidence import Evidence, is_known
from bneditor.model.gate import Function, Gate
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Network, Node
from bneditor.model.noisy import NoisyMax
from bneditor.model.table import Table, combination, row_label

LEAK = "leak"
_MOST_TERMS = 12


def headings(network: Network, node: Node) -> list[tuple[str, Sequence[str]]]:
    """The bands that head the rows: each one's name and labels."""
    found = node.distribution
    if not isinstance(found, NoisyMax | Gate):
        return network.headings(node)
    parents = [network[parent] for parent in node.parents]
    labels = [f"{parents[axis].name} = {parents[axis].states[s]}" for axis, s in found.places]
    return [("Input", labels)] if isinstance(found, Gate) else [("Cause", [*labels, LEAK])]


def columns(network: Network, node: Node) -> Sequence[str]:
    if node.continuous:
        weights = (f"weight of {name}" for name in network.names(network.continuous(node.parents)))
        return ("intercept", *weights, "standard deviation")
    return ("counts as",) if isinstance(node.distribution, Gate) else node.states


def meaning(network: Network, node: Node, row: int, column: int) -> str:
    """What one of the numbers is."""
    bands, name = headings(network, node), columns(network, node)[column]
    if isinstance(node.distribution, Gate):
        return f"What {bands[0][1][row]} counts as"
    if isinstance(node.distribution, NoisyMax):
        is_leak = row == len(node.distribution.places)
        return f"P({node.name} = {name} from {'the leak' if is_leak else bands[0][1][row]} alone)"
    condition = row_label(row, bands)
    if node.continuous:
        name += " of the noise" * (column == len(columns(network, node)) - 1)
        return f"The {name} in {node.name}" + f" for {condition}" * bool(bands)
    return f"P({node.name} = {name}{' | ' * bool(bands)}{condition})"


def agrees(network: Network, node: Node, row: int, evidence: Evidence) -> bool:
    """Whether findings on the parents select the row."""
    found = node.distribution
    if isinstance(found, NoisyMax | Gate):
        return any(
            node.parents[axis] in evidence and evidence[node.parents[axis]].state == state
            for axis, state in found.places[row : row + 1]
        )
    return selects(network, node, row, evidence)


def selects(network: Network, node: Node, row: int, evidence: Evidence) -> bool:
    """The same, for a combination of the discrete parents."""
    parents = [parent for parent in node.parents if network[parent].states]
    states = zip(parents, combination(row, network.sizes(parents)), strict=True)
    known = [
        evidence[parent].state == state for parent, state in states if is_known(evidence, parent)
    ]
    return bool(known) and all(known)


def kind_label(node: Node) -> str:
    """A word for the kinds that bars alone do not tell apart from a table."""
    found = node.distribution
    if isinstance(found, Table):
        return "chosen" * found.chosen
    if isinstance(found, Gate):
        return found.function.label
    if isinstance(found, NoisyMax):
        return "noisy-OR" if len(node.states) == 2 else "noisy-MAX"
    return ""


def unset_meaning(node: Node) -> str:
    """What rows that are not set do."""
    if node.continuous:
        return "have mean 0 and standard deviation 1"
    return "have no effect" if isinstance(node.distribution, NoisyMax) else "are uniform"


def equation(network: Network, node: Node, row: int) -> str:
    intercept, *weights, sd = node.distribution.rows[row].tolist()
    names = network.names(network.continuous(node.parents))
    terms = [(intercept, "")] * bool(intercept or not any(weights))
    terms += [(weight, name) for weight, name in zip(weights, names, strict=True) if weight]
    text = ""
    for number, name in terms[:_MOST_TERMS]:
        size = (
            name if name and abs(number) == 1 else f"{abs(number):.8g}" + f" × {name}" * bool(name)
        )
        text += (" − " if number < 0 else " + ") + size if text else "−" * (number < 0) + size
    text += " + …" * bool(terms[_MOST_TERMS:])
    noise = f" + noise with standard deviation {sd:.8g}" if sd else " exactly"
    condition = row_label(row, network.headings(node))
    return f"If {condition}: " * bool(condition) + f"{node.name} = {text}{noise}"


def definitions(network: Network, node: Node, most: int) -> list[str]:
    """The node's rule in words or equations. A table has none."""
    found = node.distribution
    if isinstance(found, Gaussian):
        return [equation(network, node, row) for row in range(min(most, len(found.equations)))]
    if isinstance(found, Gate):
        return [_function(network, node, found)]
    if not isinstance(found, NoisyMax):
        return []
    *present, absent = (node.states[state] for state in found.ranking)
    if len(present) == 1:
        rule = f"is {present[0]} if any cause or the leak brings that about, each by itself"
    else:
        order = " > ".join([*present[:_MOST_TERMS], *["…"] * bool(present[_MOST_TERMS:]), absent])
        rule = f"takes the strongest state that any cause or the leak brings about: {order}"
    return [f"{node.name} {rule}."]


def _function(network: Network, node: Node, gate: Gate) -> str:
    names = listing(network.names(node.parents), _MOST_TERMS) or "its parents"
    if gate.function.is_logical:
        how_many = {
            Function.AND: "all of",
            Function.OR: "any of",
            Function.NOT: "none of",
            Function.XOR: "an odd number of",
        }[gate.function]
        verb = "are" if gate.function is Function.AND and len(node.parents) != 1 else "is"
        true = node.states[gate.results.index(1)]
        return f"{node.name} is {true} if {how_many} {names} {verb} true."
    what = {
        Function.SUM: f"the sum of {names}",
        Function.COUNT: f"how many of {names} are true",
        Function.MIN: f"the least of {names}",
        Function.MAX: f"the greatest of {names}",
    }[gate.function]
    return f"{node.name} is {what}."
