"""The joint as a product of the tables."""

import itertools
from collections.abc import Sequence

from bneditor.errors import counted
from bneditor.formats.tex import escaped
from bneditor.graph.structure import reading_order
from bneditor.model.dag import NodeId
from bneditor.model.evidence import interventions
from bneditor.model.network import Network
from bneditor.notation import format_count
from bneditor.teaching.case import Case
from bneditor.teaching.parameters import definitions
from bneditor.teaching.report import Button, Copy, Formula, Heading, Report, Term, Text

_MOST_FACTORS = 40
_MOST_IN_CHAIN = 12
_MOST_RULES = 12


def conditional(name: str, given: Sequence[str]) -> str:
    return f"P({name} | {', '.join(given)})" if given else f"P({name})"


def factor_term(network: Network, node: NodeId) -> Term:
    text = conditional(network[node].name, network.names(network[node].parents))
    return Term([(text, False)], node)


def latex(network: Network) -> str:
    """It needs amsmath, for \\text."""

    def names(nodes: Sequence[NodeId]) -> str:
        return ", ".join(rf"\text{{{escaped(name)}}}" for name in network.names(nodes))

    order = reading_order(network.dag)
    factors = (
        rf"P({names([node])} \mid {names(parents)})" if parents else f"P({names([node])})"
        for node in order
        for parents in [network[node].parents]
    )
    return f"P({names(order)}) = " + r" \, ".join(factors)


def _chain_term(network: Network, node: NodeId, earlier: Sequence[NodeId]) -> Term:
    parents = network[node].parents
    parts = [(f"P({network[node].name}" + " | " * bool(earlier), False)]
    for index, other in enumerate(earlier):
        parts += [(", ", False)] * bool(index) + [(network[other].name, other not in parents)]
    return Term([*parts, (")", False)], node)


def write(case: Case, report: Report) -> None:
    network = case.network
    order = reading_order(network.dag)
    everything = ", ".join(network.names(order)) if len(order) <= 8 else "all nodes"
    left = Term([(f"P({everything}) =", False)])
    more = Term([("…", False)])

    report.verdict(
        f"The tables need {counted(network.parameter_count, 'number')}. The full joint would need "
        f"{format_count(network.joint_parameters(network.nodes))}."
    )
    if network.continuous(order):
        report.aside("That is with a mean and a covariance for each state of the discrete nodes.")
    report.gloss("The last number of each row follows from the others, and is not counted.")

    report.add(
        Heading("The joint is the product of the tables"),
        Button("Copy as LaTeX", Copy(latex(network))),
    )
    terms = [factor_term(network, node) for node in order[:_MOST_FACTORS]]
    report.add(Formula([left, *terms, *[more] * (len(order) > _MOST_FACTORS)]))
    if done := interventions(case.evidence):
        report.aside(f"Under {case.findings(done)}, the factor of each node that is set drops out.")

    rules = (rule for node in order for rule in definitions(network, network[node], _MOST_RULES))
    if listed := list(itertools.islice(rules, _MOST_RULES + 1)):
        report.add(Heading("In place of tables"), *map(Text, listed[:_MOST_RULES]))
        report.add(*[Text("…")] * (len(listed) > _MOST_RULES))

    report.add(Heading("From the chain rule"))
    chain = [_chain_term(network, node, order[:i]) for i, node in enumerate(order[:_MOST_IN_CHAIN])]
    report.add(Formula([left, *chain, *[more] * (len(order) > _MOST_IN_CHAIN)]))
    if any(struck for term in chain for _, struck in term.parts):
        report.gloss(
            "The chain rule holds for any distribution. The graph says that a node, given its "
            "parents, is independent of the other nodes before it, which strikes those out."
        )
    else:
        report.aside("Nothing is struck out: each of these nodes has all before it as parents.")
