"""P(x | everything else), worked from the factors that mention x."""

import functools
import math
import operator
from collections.abc import Sequence
from decimal import Decimal
from statistics import NormalDist

from bneditor.errors import TooLargeError
from bneditor.graph.blanket import blanket
from bneditor.graph.given import Given
from bneditor.model.chain import Chain
from bneditor.model.evidence import Evidence, Observation, interventions, without
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Network, Node
from bneditor.model.table import Table
from bneditor.notation import format_precise, unrounded
from bneditor.teaching.case import Case
from bneditor.teaching.curves import in_words
from bneditor.teaching.parameters import equation
from bneditor.teaching.report import Formula, Heading, Item, Marks, Report, Term
from bneditor.teaching.topics.factorisation import factor_term

_MOST_MEMBERS = 40
_MOST_STATES = 24


def _entry(network: Network, node: Node, world: Evidence) -> float:
    """The node's probability in this world, or its density."""
    found = node.distribution
    *states, own = (world[each].state or 0 for each in (*node.parents, node.id))
    if isinstance(found, Table):
        return float(found.probabilities[(*states, own)])
    if isinstance(found, Chain):
        return float(found.row(states)[own])
    intercept, *weights, sd = found.rows[_row(found, states)].tolist()
    *inputs, value = (
        world[each].value or 0 for each in network.continuous((*node.parents, node.id))
    )
    gap = value - intercept - sum(map(operator.mul, weights, inputs, strict=False))
    return NormalDist(0, sd).pdf(gap) if sd else math.nan


def _row(found: Gaussian, states: Sequence[int]) -> int:
    """The equation for these states of the parents, in which a continuous one counts as 0."""
    steps = zip(found.sizes, states, strict=True)
    return functools.reduce(lambda row, step: row * (step[0] or 1) + step[1], steps, 0)


def _factor_values(case: Case, owners: list[int], world: Evidence) -> list[list[float]]:
    """For each state of the node, the entry that each owner has for it in this world."""
    network = case.network
    return [
        [_entry(network, network[owner], {**world, case.node: Observation(s)}) for owner in owners]
        for s in range(len(network[case.node].states))
    ]


def _write_equations(case: Case, owners: list[int], world: Evidence, report: Report) -> None:
    """Where densities cannot be listed as a product of numbers."""
    network, result = case.network, case.inquiry.given(world)
    for node in map(network.__getitem__, network.continuous(owners)):
        if isinstance(found := node.distribution, Gaussian) and network[case.node].continuous:
            states = [world[p].state or 0 if p in world else 0 for p in node.parents]
            report.say(equation(network, node, _row(found, states)))
    if network[case.node].continuous:
        report.add(Item(f"{case.name(case.node)}: {in_words(result.density(case.node))}"))
    for state in range(min(len(network[case.node].states), _MOST_STATES)):
        chance = case.number(case.chance(case.node, state, world))
        report.add(Item(f"{case.equals(case.node, state)}: {chance}"))


def write(case: Case, report: Report) -> None:
    network, name, evidence = case.network, case.name(case.node), case.others
    dag = Given.of(network.dag, evidence).dag
    roles = blanket(dag, case.node)
    if len(roles) > _MOST_MEMBERS:
        raise TooLargeError(
            f"The blanket has {len(roles):,} nodes; it is worked for up to {_MOST_MEMBERS}."
        )
    case.inquiry.given(evidence).check_possible()
    assumed = case.inquiry.likeliest_in_turn(list(roles), evidence)
    world = {**evidence, **assumed}
    owners = [case.node, *dag.children[case.node]]

    report.verdict(
        f"Only the tables that mention {name} depend on it; the others cancel. So given its "
        "Markov blanket, nothing else tells anything about it."
    )
    case.note_set_aside(report)
    if cut := {
        n: f for n, f in interventions(evidence).items() if n in network.dag.children[case.node]
    }:
        report.say(f"Under {case.findings(cut)}, the table of each child that is set drops out.")
    left = Term([(f"P({name} | everything else) ∝", False)])
    report.add(Formula([left, *(factor_term(network, owner) for owner in owners)]))
    if seen := {node: found for node, found in without(world, assumed).items() if node in roles}:
        report.say(f"From the evidence: {case.findings(seen, _MOST_MEMBERS)}.")
    if assumed:
        report.say(
            f"Not observed, so taken at a likely state: {case.findings(assumed, _MOST_MEMBERS)}."
        )

    report.add(Heading("With the numbers"))
    report.marks = Marks({node: role.value for node, role in roles.items()} | {case.node: "focus"})
    values = _factor_values(case, owners, world)
    densities = (
        v for row in values for v, o in zip(row, owners, strict=True) if network[o].continuous
    )
    if not values or not all(density > 0 for density in densities):  # exact, or too small
        _write_equations(case, owners, world, report)
        return
    products = [math.prod(map(Decimal, row), start=Decimal(1)) for row in values]
    total = sum(products, Decimal(0))
    shares = unrounded([max(float(p / total), math.ulp(0)) if p else 0.0 for p in products])
    for state, row in enumerate(values[:_MOST_STATES]):
        working = " × ".join(
            f"{v:.6g}" if v > 1 else format_precise(v) for v in row
        ) + f" = {_digits(products[state])}" * (len(row) > 1)
        report.add(Item(f"{case.equals(case.node, state)}: {case.number(shares[state])}", working))
    report.aside(
        f"Each product is divided by their sum, {_digits(total)}."
        + f" The first {_MOST_STATES} states are shown." * (len(values) > _MOST_STATES)
        + " A continuous child gives its density." * bool(network.continuous(owners))
    )


def _digits(number: Decimal) -> str:
    fits_a_float = not number or 1e-300 < number < 1e300
    return format_precise(float(number)) if fits_a_float else f"{number:.5e}"
