"""What is known about the nodes, or has been done to them."""

import functools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from bneditor.errors import ModelError, counted, listing
from bneditor.model.dag import NodeId
from bneditor.model.gaussian import checked_number
from bneditor.model.intervals import find_state
from bneditor.model.network import Network, Node
from bneditor.model.state_names import as_number
from bneditor.notation import parse_number

_NUMERAL = re.compile(r"\s*[+−-]?[\d.,/]+(?:[eE][+-]?\d+)?\s*")


@dataclass(frozen=True, slots=True)
class Observation:
    """The node was seen in this state or, if it is continuous, at this value."""

    state: int = 0
    value: float | None = None


@dataclass(frozen=True, slots=True)
class Intervention:
    """The node was set to this state or value, which cuts the arrows into it."""

    state: int = 0
    value: float | None = None


@dataclass(frozen=True, slots=True)
class Likelihood:
    """An unseen child of the node was observed, with this weight for each state."""

    weights: tuple[float, ...]
    value = None

    @property
    def state(self) -> int | None:
        """The only state left, if the weights rule all the others out."""
        left = [state for state, weight in enumerate(self.weights) if weight]
        return left[0] if len(left) == 1 else None

    @property
    def ruled_out(self) -> tuple[int, ...]:
        return tuple(state for state, weight in enumerate(self.weights) if not weight)

    @property
    def only_rules_out(self) -> bool:
        return set(self.weights) == {0, 1}


type Finding = Observation | Intervention | Likelihood
type Evidence = Mapping[NodeId, Finding]


type Named = Mapping[str, str | float]  # a state, or a continuous node's value


def hard_finding[Hard: (Observation, Intervention)](
    kind: type[Hard], node: Node, given: str | float
) -> Hard:
    if not node.continuous:
        return kind(_find_state_index(node, given))
    return kind(value=_parse_value(node, given))


def _parse_value(node: Node, given: object) -> float:
    try:
        if isinstance(given, bool) or not isinstance(given, (float, str, Real)):
            raise ModelError(f"{given!r} is not a number.")
        number = parse_number(given) if isinstance(given, str) else float(given)
        return checked_number(number, "It")
    except (ModelError, OverflowError) as error:
        raise ModelError(f'The value of "{node.name}": {error}') from None


def _is_missing(value: object) -> bool:
    """Whether it is None, NaN, NA or NaT. The last two are told by name: pandas is optional."""
    if isinstance(value, str):
        return False
    is_nan = isinstance(value, Real) and value != value
    return is_nan or value is None or type(value).__name__ in ("NAType", "NaTType")


def _find_state_index(node: Node, value: object) -> int:
    """Return the index of the state that `value` names. A number is never taken as an index.

    A data frame holds the states "1" and "true" as a number and a boolean.
    """
    indexes = []
    if isinstance(value, bool | np.bool_):
        names = ("true", "t", "yes", "y", "1") if value else ("false", "f", "no", "n", "0")
        indexes = [index for index, state in enumerate(node.states) if state.casefold() in names]
    elif isinstance(value, Real):
        for index, number in enumerate(map(as_number, node.states)):
            # A float32 column holds the nearest number that it can.
            if number is not None and value in (number, float(np.float32(number))):
                indexes.append(index)
    if len(indexes) == 1:
        return indexes[0]
    if (state := _find_interval_state(node, value)) is not None:
        return node.states.index(state)
    return node.state_index(value)  # type: ignore[arg-type]  # it refuses what is not text


def _find_interval_state(node: Node, value: object) -> str | None:
    """Return the state whose interval contains `value`, if it is a number and names no state."""
    if isinstance(value, bool) or value in node.states or not (intervals := node.get_intervals()):
        return None
    if isinstance(value, Real) or (isinstance(value, str) and _NUMERAL.fullmatch(value)):
        return find_state(node.name, intervals, _parse_value(node, value))
    return None


def likelihood(node: Node, weights: Iterable[float]) -> Likelihood:
    if node.continuous:
        raise ModelError(
            f'"{node.name}" is continuous and takes no likelihood. Observe a noisy child instead.'
        )
    try:
        values = tuple(float(weight) + 0.0 for weight in weights)
    except TypeError, ValueError, OverflowError:
        raise ModelError(f'The likelihood of "{node.name}" must be a list of numbers.') from None
    if len(values) != len(node.states) or isinstance(weights, str):
        raise ModelError(
            f'The likelihood of "{node.name}" needs {counted(len(node.states), "weight")}, '
            f"for {listing(node.states)}."
        )
    if not all(0 <= value < math.inf for value in values) or not any(values):
        raise ModelError(
            f'The likelihood weights of "{node.name}" must be finite, not negative and not all 0.'
        )
    return Likelihood(values)


_observation = functools.cache(Observation)  # a click names the whole evidence again


def resolve(
    network: Network,
    observed: Named | None = None,
    do: Named | None = None,
    weights: Mapping[str, Sequence[float]] | None = None,
) -> Evidence:
    """Findings by id and index, from findings by name.

    `observed` may be a row of a data frame, in which None and NaN mean that a node is not observed.
    In a mapping they are refused, since a key can be left out.
    """
    evidence: dict[NodeId, Finding] = {}

    def add(node: Node, finding: Finding) -> None:
        if evidence.setdefault(node.id, finding) is not finding:
            raise ModelError(f'"{node.name}" is given two findings; a node takes only one.')

    for name, given in () if observed is None else observed.items():
        node = network.named(name)
        if not isinstance(observed, Mapping) and _is_missing(given):
            continue
        if node.id not in evidence and isinstance(given, str) and given in node.states:
            evidence[node.id] = _observation(node.states.index(given))
        else:
            add(node, hard_finding(Observation, node, given))
    for name, given in () if do is None else do.items():
        add(node := network.named(name), hard_finding(Intervention, node, given))
    for name, values in (weights or {}).items():
        add(node := network.named(name), likelihood(node, values))
    return evidence


def without(evidence: Evidence, nodes: Iterable[NodeId]) -> Evidence:
    dropped = set(nodes)
    return {node: finding for node, finding in evidence.items() if node not in dropped}


def is_known(evidence: Evidence, node: NodeId) -> bool:
    """Whether the node's own finding leaves it one state."""
    return node in evidence and evidence[node].state is not None


def interventions(evidence: Evidence) -> Evidence:
    return {node: found for node, found in evidence.items() if isinstance(found, Intervention)}


def value_of(node: Node, finding: Finding) -> str | float | tuple[float, ...]:
    """The finding's state by name, its value, or its weights."""
    return finding.weights if isinstance(finding, Likelihood) else given_as(node, finding)


def given_as(node: Node, finding: Observation | Intervention) -> str | float:
    return node.states[finding.state] if finding.value is None else finding.value


def shown_as(node: Node, finding: Observation | Intervention) -> str:
    return node.states[finding.state] if finding.value is None else f"{finding.value:.12g}"


def describe(node: Node, finding: Finding) -> str:
    if not isinstance(finding, Likelihood):
        text = f"{node.name} = {shown_as(node, finding)}"
        return f"do({text})" if isinstance(finding, Intervention) else text
    if finding.only_rules_out:
        return f"{node.name} ≠ {', '.join(node.states[state] for state in finding.ruled_out)}"
    return f"{node.name} weighted {' : '.join(f'{weight:g}' for weight in finding.weights)}"


def describe_all(network: Network, evidence: Evidence) -> list[str]:
    return [describe(network[node], finding) for node, finding in evidence.items()]
