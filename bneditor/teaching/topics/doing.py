"""Seeing beside doing, and adjusting for back doors."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from bneditor.editing.findings import enter
from bneditor.errors import Error
from bneditor.graph.separators import adjustment_sets
from bneditor.inference.assumptions import find_latent_confounders
from bneditor.model.dag import NodeId
from bneditor.model.evidence import (
    Evidence,
    Finding,
    Intervention,
    Observation,
    describe,
    interventions,
    shown_as,
)
from bneditor.teaching.case import MOST_SAMPLES, Case
from bneditor.teaching.caveats import describe_latent_confounders
from bneditor.teaching.report import (
    Button,
    Edit,
    Formula,
    Grid,
    Heading,
    Item,
    Marks,
    Report,
    Term,
    Tone,
    tagged,
)

_MOST_BUTTONS = 3
_MOST_TERMS = 12


def _outcome(case: Case, evidence: Evidence) -> float | None:
    """The effect's chance or mean, or None if the evidence is impossible."""
    possible = case.inquiry.given(evidence).possible
    return case.quantity(evidence) if possible else None


def _measure(case: Case) -> tuple[str, str]:
    """What is compared, and of what."""
    return (
        ("mean", case.name(case.node))
        if case.network[case.node].continuous
        else ("probability", case.event)
    )


def _same(case: Case, seeing: float | None, doing: float | None) -> bool:
    if seeing is None or doing is None:
        return True
    if not case.network[case.node].continuous:
        return math.isclose(seeing, doing, rel_tol=1e-9)
    # A mean's size says nothing of its unit, as with a date, so the node's spread is the measure.
    spread = case.inquiry.given({}).density(case.node).sd
    return math.isclose(seeing, doing, rel_tol=1e-13, abs_tol=1e-9 * spread)


def seeing_instead_text(case: Case) -> str:
    """For the Live tab: the node's first state had the interventions been observations."""
    done = interventions(case.evidence)
    if not done or case.node in case.evidence or (doing := _outcome(case, case.evidence)) is None:
        return ""
    seen = {node: Observation(finding.state or 0, finding.value) for node, finding in done.items()}
    if case.find_unset_tables([case.node], [case.evidence, {**case.evidence, **seen}]):
        return ""
    seeing = _outcome(case, {**case.evidence, **seen})
    seeing_text, doing_text = _format_outcomes(case, seeing, doing)
    if seeing is None:
        seeing_text = "is impossible"
    else:
        seeing_text = "gives the same" if _same(case, seeing, doing) else f"gives {seeing_text}"
    measure, what = _measure(case)
    return (
        f"Intervening gives {what} a {measure} of {doing_text}. "
        f"Seeing {case.findings(seen)} {seeing_text}."
    )


def _format_outcomes(case: Case, seeing: float | None, doing: float | None) -> Sequence[str]:
    if seeing is None or doing is None:
        return ["impossible" if value is None else case.amount(value) for value in (seeing, doing)]
    if _same(case, seeing, doing):
        return [case.amount(doing)] * 2
    return case.format_quantity_pair(seeing, doing)


def write(case: Case, report: Report) -> None:
    try:
        _compare(case, report)
    except Error as error:  # the adjustment sets need no numbers
        report.say(str(error), Tone.PROBLEM)
    _adjust(case, report)


def _compare(case: Case, report: Report) -> None:
    cause, evidence = case.network[case.second[0]], case.others
    seen, (measure, what) = case.samples(cause.id), _measure(case)
    done = [Intervention(each.state, each.value) for each in seen]
    findings: list[Finding] = [*seen, *done]
    alternatives = [{**evidence, cause.id: finding} for finding in findings]
    if unset_tables := case.find_unset_tables([case.node], alternatives):
        report.verdict(f"Seeing {cause.name} and setting it cannot be compared yet.")
        case.note_unset_tables(report, unset_tables)
        return
    states = range(len(seen))
    pairs = [
        (
            _outcome(case, {**evidence, cause.id: seen[s]}),
            _outcome(case, {**evidence, cause.id: done[s]}),
        )
        for s in states
    ]
    if all(chance is None for pair in pairs for chance in pair):
        case.inquiry.given({**evidence, cause.id: done[0]}).check_possible()
    marked = {state for state in states if not _same(case, *pairs[state])}
    if marked:
        report.verdict(
            f"Seeing {cause.name} and setting it give different {measure}s of {what}. Seeing it "
            "also tells about its causes; setting it cuts the arrows from them."
        )
    else:
        where = "Where both are possible, seeing" if None in sum(pairs, ()) else "Seeing"
        is_partial = cause.continuous or len(cause.states) > len(seen)
        scope = f", at the {len(seen)} values below" if is_partial else ""
        report.verdict(
            f"{where} {cause.name} and setting it give the same {measure} of {what}{scope}."
        )
    case.note_set_aside(report)
    if evidence:
        report.aside(f"Both are {case.given_phrase(evidence)}.")
    rows = [[shown_as(cause, seen[s]), *_format_outcomes(case, *pairs[s])] for s in states]
    report.add(Grid([cause.name, "seeing", "doing"], rows, 1, marked))
    confounders = find_latent_confounders(case.network, [case.node], alternatives[-1])
    if confounders:
        report.say(describe_latent_confounders(case.network, confounders), Tone.PROBLEM)
    if len(cause.states) > MOST_SAMPLES:
        report.aside(f"Only the first {MOST_SAMPLES} states are compared.")
    if len(states) > _MOST_BUTTONS:
        report.hint(f"Ctrl-click a state of {cause.name} to set it.")
    for state in states if len(states) <= _MOST_BUTTONS else ():
        change = partial(enter, findings={cause.id: done[state]})
        report.add(Button(describe(cause, done[state]), Edit("Intervene", change)))


def _adjust(case: Case, report: Report) -> None:
    network, effect, cause = case.network, case.node, case.second[0]
    ends = {cause: "cause", effect: "effect"}
    report.marks = Marks(ends)
    report.add(Heading("Back-door adjustment"))
    acts = effect in network.dag.descent([cause])
    if not acts:
        report.say(
            f"No directed path leads from {case.name(cause)} to {case.name(effect)}, so with "
            "nothing observed, setting it changes nothing there."
            + " A finding on a common effect can still link them."
            * bool(case.others)
        )
    sets, complete = adjustment_sets(
        network.dag, [cause], [effect], network.latent, case.inquiry.checkpoint
    )
    if not sets:
        if acts:
            report.say(
                "No adjustment set exists: only latent nodes could block every back-door path."
            )
        return
    if not sets[0]:
        report.say(
            "No back-door path is open, so with nothing observed, seeing is the same as doing."
        )
        return
    proviso = ", with nothing else observed" * bool(case.others)  # a finding can open other paths
    report.say(
        f"Adjusting for any one of these sets turns seeing into doing{proviso}. Each blocks every "
        f"back-door path, and has no descendant of {case.name(cause)}."
    )
    for members in map(network.in_order, sets):
        title = f"Adjust for {case.names(members, 20)}"
        report.add(Item(title, marks=Marks(tagged(members, "adjust") | ends)))
    report.aside(
        "These are all the minimal sets." if complete else "There may be more minimal sets."
    )
    with suppress(Error):  # the sets stand without the numbers
        _work_adjustment(case, network.in_order(sets[0]), report)


def _work_adjustment(case: Case, members: list[NodeId], report: Report) -> None:
    network, cause = case.network, case.second[0]
    effect, name, given = case.name(case.node), case.name(cause), ", ".join(network.names(members))
    parts = [
        f"P({effect} | do({name})) =",
        f"{'∫' if network.continuous(members) else 'Σ'} over {given} of",
        f"P({effect} | {name}, {given})",
        f"P({given})",
    ]
    report.add(Formula([Term([(text, False)]) for text in parts]))
    report.aside(f"It needs each state of {name} to be possible with every state of the set.")
    if (
        network.continuous([*members, cause, case.node])
        or math.prod(network.sizes(members)) > _MOST_TERMS
        or case.find_unset_tables([*members, cause, case.node], [{}])
    ):
        return
    joint = case.inquiry.joint([*members, cause, case.node], {})
    strata = [each for each in joint.reshape(-1, *joint.shape[-2:]) if each.any()]
    for state in range(min(joint.shape[-2], _MOST_BUTTONS)):
        if all(each[state].any() for each in strata):
            terms = [(each[state, case.state] / each[state].sum(), each.sum()) for each in strata]
            # Summing the terms would round, and could hide or invent a certainty.
            total = case.number(case.quantity({cause: Intervention(state)}))
            working = " + ".join(f"{a:.4g} × {b:.4g}" for a, b in terms)
            title = f"P({case.event} | do({case.equals(cause, state)})) = {total}"
            report.add(Item(title, f"With nothing observed: {working}"))
