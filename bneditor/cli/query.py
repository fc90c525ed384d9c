"""Print posterior probabilities, or the likeliest joint state."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Collection, Sequence

from bneditor.cli.files import load
from bneditor.cli.findings import add_findings, read_findings
from bneditor.cli.options import add_model, report
from bneditor.errors import ModelError, listing
from bneditor.inference.assumptions import (
    find_affected_nodes,
    find_latent_confounders,
    find_unset_tables,
)
from bneditor.inference.engine import SAMPLES, Engine
from bneditor.inference.marginal_map import find_marginal_map
from bneditor.inference.mixture import Mixture
from bneditor.inference.result import WIDTH, Result
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, describe_all, interventions, resolve, without
from bneditor.model.network import Network, Node
from bneditor.notation import (
    Notation,
    format_log_probability,
    format_margin,
    format_precise,
    format_probability,
    unrounded,
)
from bneditor.teaching.caveats import describe_latent_confounders, describe_unset_tables
from bneditor.teaching.curves import in_words

_MOST_COMPONENTS = 8


def configure(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "nodes", nargs="*", default=[], metavar="NODE", help="the nodes to print (default: all)"
    )
    add_findings(parser)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--mpe", action="store_true", help="the likeliest states of all nodes together"
    )
    mode.add_argument(
        "--map",
        action="append",
        metavar="NODE",
        help="the likeliest states of these nodes together, with the others summed out; repeatable",
    )
    mode.add_argument(
        "--samples",
        type=int,
        metavar="N",
        help=f"if the network is too dense to be exact; 0 refuses it (default: {SAMPLES})",
    )


def run(options: Namespace) -> None:
    if options.nodes and (options.mpe or options.map):
        flags = " ".join(f"--map {shlex.quote(name)}" for name in options.nodes)
        raise ModelError(
            f"{'--mpe is about all nodes, and' if options.mpe else '--map'} takes no NODE list. "
            f"For the likeliest states of chosen nodes, with the others summed out, use {flags}."
        )
    model = load(options.model, options.model_encoding)
    network = model.network
    nodes = [network[node] for node in network.ids(options.map or options.nodes)] or list(network)
    evidence = resolve(network, *read_findings(model, options))
    engine = Engine(model, samples=SAMPLES if options.samples is None else options.samples)
    if options.mpe or options.map:
        _most_probable(options, engine, nodes, evidence)
    else:
        _posteriors(options, engine, nodes, evidence)


def _report_with_caveats(
    options: Namespace,
    network: Network,
    nodes: Sequence[Node],
    evidence: Evidence,
    fields: dict[str, object],
    write_lines: Callable[[Collection[NodeId]], list[str]],
) -> None:
    """Print the answer and what it assumes. `write_lines` gets the nodes on unset tables."""
    targets = [node.id for node in nodes]
    unset_tables = find_unset_tables(network, targets, evidence)
    affected = find_affected_nodes(network, unset_tables, evidence).intersection(targets)
    confounders = find_latent_confounders(network, targets, evidence)
    extras = {
        "unset_tables": unset_tables,
        "rests_on_unset": network.in_order(affected),
        "latent_confounders": confounders,
    }
    fields = fields | {key: network.names(members) for key, members in extras.items() if members}
    sentences = (
        describe_unset_tables(network, unset_tables, "This answer"),
        describe_latent_confounders(network, confounders),
    )
    caveats = [sentence for sentence in sentences if sentence]
    if options.json:
        for caveat in caveats:
            print(caveat, file=sys.stderr)
    report(options, fields, lambda: [*(f"{text}\n" for text in caveats), *write_lines(affected)])


def _probability(
    network: Network, evidence: Evidence, log_value: float, of: list[str], sign: str = "="
) -> str:
    done = interventions(evidence)
    events = ", ".join(of + describe_all(network, without(evidence, done)))
    under = f" | {', '.join(describe_all(network, done))}" * bool(done)
    letter = "Density p" if network.continuous(without(evidence, done)) else "P"
    return f"{letter}({events}{under}) {sign} {format_log_probability(log_value)}\n"


def _belief(result: Result, node: Node) -> dict[str, float]:
    if node.continuous:
        return {"mean": result.density(node.id).mean, "sd": result.density(node.id).sd}
    return dict(zip(node.states, result.posterior(node.id).tolist(), strict=True))


def _density_lines(density: Mixture) -> list[str]:
    lines = [f"  {in_words(density, 6)}"]
    parts = list(zip(density.weights.tolist(), density.means, density.sds, strict=True))
    for weight, mean, sd in parts[:_MOST_COMPONENTS] if parts[1:] else ():
        lines.append(
            f"    with probability {format_precise(weight)}: {in_words(Mixture(mean, sd), 6)}"
        )
    more = len(parts) - _MOST_COMPONENTS
    return lines + [f"    and {more:,} less likely components"] * (more > 0)


def _posteriors(options: Namespace, engine: Engine, nodes: list[Node], evidence: Evidence) -> None:
    result = engine.estimate(evidence)
    result.check_possible()
    posteriors = {
        node.identifier if node.identifier in options.nodes else node.name: _belief(result, node)
        for node in nodes
    }

    def for_people(affected: Collection[NodeId]) -> list[str]:
        seen = without(evidence, interventions(evidence))
        sign = "=" if result.exact else "≈"
        lines = [_probability(engine.network, evidence, result.log_evidence, [], sign)] * bool(seen)
        lines[:0] = [f"{result.sampled.caveat}\n"] if result.sampled else []
        for node in nodes:
            margins = [format_margin(WIDTH * error) for error in result.error_of(node.id).tolist()]
            own = {node.id: evidence[node.id]} if node.id in evidence else {}
            tags = describe_all(engine.network, own)
            if node.id in affected:
                tags.append("rests on tables that are not set")
            lines.append(node.name + "".join(f"  [{tag}]" for tag in tags))
            if node.continuous:
                density = result.density(node.id)
                lines += _density_lines(density) if result.exact else [f"  {in_words(density)}"]
                lines += [f"  margin of the mean: {margin}" for margin in margins if margin]
                continue
            width = max(map(len, node.states))
            values = zip(node.states, unrounded(result[node.name].tolist()), margins, strict=True)
            for state, value, margin in values:
                text = (
                    f"{format_probability(value, Notation.DECIMAL)} {margin}"
                    if margin
                    else format_precise(value)
                )
                lines.append(f"  {state:{width}}  {text}")
        return lines

    data = {"posteriors": posteriors, "log_evidence": result.log_evidence, "exact": result.exact}
    if sampled := result.sampled:
        errors = (result.error_of(node.id).tolist() for node in nodes)
        data["errors"] = {
            name: dict(zip(belief, each, strict=False))
            for (name, belief), each in zip(posteriors.items(), errors, strict=False)
        }
        data |= {"samples": sampled.samples, "effective_samples": sampled.effective}
        data["reliable"] = sampled.reliable
        if options.json:
            print(sampled.caveat, file=sys.stderr)
    _report_with_caveats(options, engine.network, nodes, evidence, data, for_people)


def _most_probable(
    options: Namespace, engine: Engine, nodes: list[Node], evidence: Evidence
) -> None:
    network = engine.network
    if options.mpe:
        subject, explanation = "all nodes", engine.explain(evidence)
    else:
        subject = listing([node.name for node in nodes], 5)
        explanation = find_marginal_map(engine, [node.id for node in nodes], evidence)
    assignment, log_probability = explanation
    lines = [
        _probability(network, evidence, log_probability, [f"the likeliest states of {subject}"])
    ]
    lines += (f"{name} = {state}" for name, state in assignment.items())
    _report_with_caveats(options, network, nodes, evidence, explanation._asdict(), lambda _: lines)
