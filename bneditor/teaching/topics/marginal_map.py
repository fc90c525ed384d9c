"""Marginal MAP: the likeliest joint state of the chosen nodes."""

from functools import partial

from bneditor.editing.findings import enter
from bneditor.inference.marginal_map import find_marginal_map
from bneditor.model.evidence import Observation
from bneditor.notation import format_log_probability
from bneditor.teaching.case import Case
from bneditor.teaching.report import Button, Edit, Grid, Marks, Report


def write(case: Case, report: Report) -> None:
    network, evidence, inquiry = case.network, case.others, case.inquiry
    if case.unset_tables:
        report.say("Set those rows to see the likeliest joint state.")
        return
    assignment, log_probability = find_marginal_map(
        inquiry.engine, case.first, evidence, inquiry.checkpoint
    )
    result = inquiry.given(evidence)
    states = {n: network[n].state_index(str(assignment[case.name(n)])) for n in case.first}
    probability = format_log_probability(min(log_probability - result.log_evidence, 0))
    report.verdict(
        f"No state of {case.set_name(case.first)} is more probable than this one, "
        f"{case.given_phrase(evidence)}. Its probability is {probability}."
    )
    case.note_set_aside(report)
    rows, marked = [], set()
    for index, (node, state) in enumerate(states.items()):
        posterior = case.number(case.chance(node, state, evidence))
        rows.append([case.name(node), network[node].states[state], posterior])
        if result.posterior(node)[state] < result.posterior(node).max() * (1 - 1e-9):
            marked.add(index)
    report.add(Grid(["Node", "State", "posterior"], rows, 2, marked))
    if marked:
        report.aside("≠ marks a node whose own likeliest state is another.")
    findings = {node: Observation(state) for node, state in states.items()}
    report.add(Button("Observe it", Edit("Observe", partial(enter, findings=findings))))
    report.gloss(
        "All other nodes are summed out. The most probable explanation maximises over them too, "
        "and so can give these nodes other states."
    )
    report.hint("Add nodes with + above.")
    report.marks = Marks({node: network[node].states[state] for node, state in states.items()})
