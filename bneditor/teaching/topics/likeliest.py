"""The most probable explanation."""

from functools import partial

from bneditor.editing.findings import enter
from bneditor.model.evidence import Observation
from bneditor.notation import format_log_probability
from bneditor.teaching.case import Case
from bneditor.teaching.report import Button, Edit, Grid, Marks, Report

_MOST_ROWS = 150


def write(case: Case, report: Report) -> None:
    network, evidence = case.network, case.evidence
    if case.unset_tables:
        report.say("Set those rows to see the most probable explanation.")
        return
    assignment, log_probability = case.inquiry.engine.explain(evidence, case.inquiry.checkpoint)
    result = case.inquiry.given(evidence)
    free = [node for node in network if node.id not in case.given.observed]
    chosen = {node.id: node.state_index(str(assignment[node.name])) for node in free if node.states}
    texts = {
        node.id: str(assignment[node.name]) if node.states else f"mean {assignment[node.name]:.4g}"
        for node in free
    }
    whole = "discrete nodes" if network.continuous(network.nodes) else "whole network"
    chance = format_log_probability(log_probability - result.log_evidence)
    report.verdict(
        f"No single state of the {whole} is more probable than this one, "
        f"{case.given_phrase(evidence)}. Its probability is {chance}."
    )

    def outvoted(node: int) -> bool:
        posterior = result.posterior(node)
        return bool(posterior[chosen[node]] < posterior.max() * (1 - 1e-9))

    shown = sorted(chosen, key=lambda node: not outvoted(node))[:_MOST_ROWS]
    rows = [
        [case.name(n), texts[n], case.number(case.chance(n, chosen[n], evidence))] for n in shown
    ]
    rows += [[case.name(n), texts[n], ""] for n in network.continuous(texts)][
        : _MOST_ROWS - len(rows)
    ]
    marked = {index for index, node in enumerate(shown) if outvoted(node)}
    if free:
        report.add(
            Button(
                "Observe it",
                Edit(
                    "Observe",
                    partial(enter, findings={n: Observation(s) for n, s in chosen.items()}),
                ),
            )
        )
        report.aside(
            "If others tie with it, this is one of them. "
            "The last column is each state's own posterior."
            + " ≠ marks a node whose own likeliest state is another: "
            "the best whole need not have the best parts." * bool(marked)
        )
        report.add(Grid(["Node", "State", "posterior"], rows, 2, marked))
    if len(free) > _MOST_ROWS:
        report.aside(f"{_MOST_ROWS} of the {len(free):,} nodes are listed.")
    report.marks = Marks(texts)
