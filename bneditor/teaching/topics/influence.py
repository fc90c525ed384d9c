"""Each finding's share in a posterior, and the node that would tell most."""

import math

from bneditor.errors import counted
from bneditor.inference.assumptions import find_affected_nodes, find_unset_tables
from bneditor.inference.influence import most_telling
from bneditor.inference.result import WIDTH
from bneditor.inference.shapley import Shares, compute_shares
from bneditor.model.evidence import describe, interventions
from bneditor.notation import Notation, format_bits
from bneditor.teaching.case import Case
from bneditor.teaching.report import Heading, Marks, Report, Span

_MAX_SHARES = 24
_MOST_TELLING = 8


def _write_shares(case: Case, result: Shares, report: Report) -> None:
    evidence, network = case.others, case.network
    now = case.quantity(evidence)
    opening = "Under the interventions alone" if interventions(evidence) else "With no finding"
    start_text, now_text = case.format_quantity_pair(result.start, now)
    report.add(Heading("Each finding's share"))
    report.say(f"{opening} it is {start_text}. Adding the shares gives {now_text}.")
    densities = case.inquiry.given({}).densities
    spread = densities[case.node].sd if case.node in densities else 0
    rounding = 1e-12 * max(abs(now), abs(result.start), spread)
    in_points = case.notation is Notation.PERCENT and not network[case.node].continuous
    scale, unit = (100, " points") if in_points else (1, "")
    shares = {n: share if abs(share) > rounding else 0 for n, share in result.shares.items()}
    ranked = sorted(shares, key=lambda node: -float(f"{abs(shares[node]):.9g}"))
    reach = abs(shares[ranked[0]]) or 1
    for node in ranked[:_MAX_SHARES]:
        text = f"{scale * shares[node]:+#.3g}"
        if (margin := WIDTH * result.errors.get(node, 0)) > rounding:
            text += f" ± {scale * margin:.2g}"
        title, marks = describe(network[node], evidence[node]), Marks({node: "finding"})
        value = text + unit if shares[node] else "none"
        report.add(Span(title, value, 0, shares[node], -reach, reach, 0, marks))
    if rest := ranked[_MAX_SHARES:]:
        total = scale * sum(shares[node] for node in rest)
        report.aside(f"The sum of {counted(len(rest), 'smaller share')} is {total:+#.3g}{unit}.")
    report.aside(
        "A share is what the finding adds, averaged over a sample of the orders in which the "
        "findings could have come. Margins are 95% intervals."
        if result.errors
        else "A share is what the finding adds, averaged over every order in which the findings "
        "could have come."
    )


def write(case: Case, report: Report) -> None:
    evidence, network = case.others, case.network
    case.inquiry.given(evidence).check_possible()
    if case.unset_tables:
        report.say("Set those rows to see which findings matter.")
        return
    result = compute_shares(case.inquiry, case.node, case.state, evidence)
    now = case.amount(case.quantity(evidence))
    report.verdict(f"{case.subject} is {now} {case.given_phrase(evidence)}.")
    case.note_set_aside(report)
    if result.shares:
        _write_shares(case, result, report)

    ranked = most_telling(case.inquiry, case.node, evidence)
    report.add(Heading("What to observe next"))
    unset_tables = find_unset_tables(network, network.nodes, evidence)
    if unknown := find_affected_nodes(network, unset_tables, evidence):
        ranked = [(node, bits) for node, bits in ranked if node not in unknown]
        names = case.names(network.in_order(unknown), 5)
        report.aside(f"Left out, because of tables that are not set: {names}.")
        if not ranked:
            return
    if not ranked:
        report.say(
            f"No node that could be observed would tell anything about {case.name(case.node)}."
        )
        return
    among = "Of the nodes that are not latent, " * bool(network.latent)
    report.say(f"{among}{case.name(ranked[0][0])} would tell most about {case.name(case.node)}.")
    top = next((bits for _, bits in ranked if bits < math.inf), 1)
    for node, bits in ranked[:_MOST_TELLING]:
        marks = Marks({node: "would tell"})
        report.add(Span(case.name(node), format_bits(bits), 0, min(bits, top), 0, top, None, marks))
    report.gloss("Mutual information, given the evidence. One bit settles a fair coin.")
