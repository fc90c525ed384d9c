"""Working out the figures that a caption refers to."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bneditor.errors import Error, ModelError
from bneditor.graph.given import Given
from bneditor.graph.separation import connected
from bneditor.inference.inquiry import Inquiry
from bneditor.model import references
from bneditor.model.dag import NodeId
from bneditor.model.evidence import (
    Evidence,
    Finding,
    Intervention,
    Observation,
    hard_finding,
    is_known,
)
from bneditor.model.lesson import Step
from bneditor.model.network import Network
from bneditor.model.references import Call, Mention, Reference, quote
from bneditor.notation import (
    Notation,
    format_count,
    format_moments,
    format_precise,
    format_probability,
    unrounded,
)
from bneditor.teaching.catalogue import lacks_nodes
from bneditor.teaching.caveats import describe_assumptions

BROKEN = "[?]"
_MASK = "[…]"
_STRUCTURAL_FUNCTIONS = ("name", "parameters", "joint")
_TYPED_PROBABILITY = re.compile(r"(?<![\w.])(?:\d+(?:[.,]\d+)?\s?%|0\.\d+)")


class Wording(NamedTuple):
    """A step's texts with their figures. A figure that cannot be had is shown as broken."""

    caption: str
    answer: str
    problems: list[str]


def wording(inquiry: Inquiry, step: Step, notation: Notation) -> Wording:
    problems = []

    def shown(source: str) -> str:
        try:
            text = figure(inquiry, source, step.evidence, notation)
            problems.extend(_describe_reference_assumptions(inquiry.network, source, step.evidence))
            return text
        except Error as error:
            problems.append(f"{{{source}}}: {error}")
            return BROKEN

    caption, answer = (references.substitute(text, shown) for text in (step.caption, step.answer))
    for text in (step.caption, step.answer):
        problems += [f"{start}…: The closing }} is missing." for start in references.unclosed(text)]
    if lacks_nodes(step):
        problems.append(
            f'The panel "{step.panel}" has too few nodes to ask about, so Live is shown.'
        )
    return Wording(caption, answer, problems)


def _describe_reference_assumptions(network: Network, source: str, evidence: Evidence) -> list[str]:
    """Return sentences on the unset tables and latent confounders that a reference depends on."""
    queries = (
        (
            [network.named(mention.node.text).id for mention in call.about],
            _condition(network, call, evidence),
        )
        for call in references.parse(source).calls
        if call.function not in (*_STRUCTURAL_FUNCTIONS, "dsep")
    )
    return describe_assumptions(network, queries, f"{{{source}}}")


def mask_caption(inquiry: Inquiry, step: Step, notation: Notation) -> str:
    """Return the step's caption without the probabilities, moments and verdicts of its scene."""

    def mask(source: str) -> str:
        try:
            if references.parse(source).calls[0].function in _STRUCTURAL_FUNCTIONS:
                return figure(inquiry, source, step.evidence, notation)
        except Error:
            return BROKEN
        return _MASK

    return _TYPED_PROBABILITY.sub(_MASK, references.substitute(step.caption, mask))


def figure(inquiry: Inquiry, source: str, evidence: Evidence, notation: Notation) -> str:
    reference, network = references.parse(source), inquiry.network
    call = reference.calls[0]
    nodes = [network.named(mention.node.text).id for mention in call.about]
    if call.function == "name":
        return network[nodes[0]].name
    if call.function == "dsep":
        if asked := {m.node.text for m in call.about} & {
            m.node.text for m in call.given if not m.done
        }:
            raise ModelError(f'"{min(asked)}" is both asked about and given.')
        return _verdict(network, nodes, _condition(network, call, evidence))
    if call.function in ("mean", "sd"):
        if not network[nodes[0]].continuous:
            raise ModelError(f'"{network[nodes[0]].name}" is discrete. Ask for P of a state.')
        density = inquiry.given(_condition(network, call, evidence)).density(nodes[0])
        return format_moments(density.mean, density.sd)[call.function == "sd"]
    if call.function in ("parameters", "joint"):
        part = network.dag.joined(nodes) if nodes else network.nodes.keys()
        joint = call.function == "joint"
        return format_count(network.joint_parameters(part) if joint else network.parameters(part))
    value = probability(inquiry, reference, evidence)
    if reference.cases is not None:
        cases = value * reference.cases
        if math.isclose(cases, round(cases)):
            return f"{round(cases):,}"
        return f"{cases:,.1f}" if cases >= 10 else f"{cases:.3g}"
    if reference.form == "precise":
        return format_precise(value)
    return format_probability(value, Notation(reference.form or notation))


def probability(inquiry: Inquiry, reference: Reference, evidence: Evidence) -> float:
    factors = []
    for call in reference.calls:
        known = dict(_condition(inquiry.network, call, evidence))
        for mention in call.about:
            node, finding = _finding(inquiry.network, mention)
            factors.append(unrounded(inquiry.given(known).posterior(node).tolist())[finding.state])
            if not factors[-1]:
                break
            if not is_known(known, node):
                known[node] = finding
    return max(math.prod(factors), math.ulp(0)) if all(factors) else 0.0


def _finding(network: Network, mention: Mention) -> tuple[NodeId, Observation | Intervention]:
    node = network.named(mention.node.text)
    if mention.state is None:
        return node.id, Observation()  # only the graph is asked
    if mention.done:
        return node.id, hard_finding(Intervention, node, mention.state.text)
    return node.id, hard_finding(Observation, node, mention.state.text)


def _condition(network: Network, call: Call, evidence: Evidence) -> Evidence:
    stated: dict[NodeId, Finding] = {}
    for node, finding in (_finding(network, mention) for mention in call.given):
        if stated.setdefault(node, finding) != finding:
            raise ModelError(f'"{network[node].name}" is given two findings.')
    return {**(evidence if call.given_evidence else {}), **stated}


def _verdict(network: Network, pair: Sequence[NodeId], evidence: Evidence) -> str:
    if pair[0] == pair[1]:
        raise ModelError("d-separation is about two different nodes.")
    given = Given.of(network.dag, evidence).asking_about(pair)
    return "d-connected" if pair[1] in connected(given, pair[:1]) else "d-separated"


def offers(network: Network, step: Step) -> Iterable[str]:
    """References that suit the step, the likeliest to be wanted first."""
    condition = " | evidence" * bool(step.evidence)
    free = [node for node in network if not is_known(step.evidence, node.id)]
    for node in sorted(free, key=lambda node: node.id != step.focus):
        for function in ("mean", "sd") * node.continuous:
            yield f"{{{function}({quote(node.name)}{condition})}}"
        for state in node.states:
            for given in dict.fromkeys([condition, ""]):
                yield f"{{P({quote(node.name)}={quote(state)}{given})}}"
        if step.focus not in (None, node.id):
            focus = quote(network[step.focus or 0].name)
            yield f"{{dsep({focus}, {quote(node.name)}{condition})}}"
    yield from ("{parameters}", "{joint}")
    yield from (f"{{name({quote(node.name)})}}" for node in network)
