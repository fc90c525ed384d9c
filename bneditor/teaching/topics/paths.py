"""Why two sets are separated, or why not."""

import itertools
from collections.abc import Sequence

from bneditor.errors import counted
from bneditor.graph.given import Given
from bneditor.graph.paths import Junction, Kind, Path, PathFinder
from bneditor.graph.separators import minimal_separator
from bneditor.model.evidence import Evidence, Intervention, Likelihood, interventions
from bneditor.model.network import Network
from bneditor.teaching.case import Case
from bneditor.teaching.report import Button, Heading, Item, Marks, Observe, Report, tagged

MOST_PATHS = 20
_MOST_REASONS = 3
BLOCKING_TAGS = {kind: f"{kind}: blocks" for kind in Kind}


def any_open(paths: Sequence[Path]) -> bool:
    """Of a listing, which puts open paths first, so that a cut-off one still tells."""
    return bool(paths) and paths[0].is_open


def path_text(network: Network, path: Path) -> str:
    names = network.names(path.nodes)
    steps = [
        f" {'→' if arrow[0] == node else '←'} {name}"
        for node, arrow, name in zip(path.nodes, path.arrows, names[1:], strict=False)
    ]
    return names[0] + "".join(steps if len(steps) <= 14 else [*steps[:7], " …", *steps[-6:]])


def path_marks(path: Path) -> Marks:
    tags = {j.node: BLOCKING_TAGS[j.kind] if j.blocks else j.kind.value for j in path.junctions}
    openers = {j.opener for j in path.junctions if j.opener is not None} - tags.keys()
    tags = tagged(openers, "opens it") | {path.nodes[0]: "from", path.nodes[-1]: "to"} | tags
    return Marks(tags, lit=path.arrows) if path.is_open else Marks(tags, blocked=path.arrows)


def reason(network: Network, evidence: Evidence, path: Path) -> str:
    def known(node: int) -> str:
        if isinstance(evidence[node], Intervention):
            return "is set by an intervention"
        if isinstance(finding := evidence[node], Likelihood) and finding.state is None:
            return "has a state ruled out" if finding.only_rules_out else "has a likelihood finding"
        return "is observed"

    def about(junction: Junction) -> str:
        name = network[junction.node].name
        if junction.kind is not Kind.COLLIDER:
            return (
                f"The {junction.kind} at {name} blocks it, because {name} {known(junction.node)}."
            )
        if junction.opener is None:
            return (
                f"The collider at {name} blocks it, because neither {name} nor any descendant "
                "of it is observed."
            )
        opener = network[junction.opener].name
        who = opener if junction.opener == junction.node else f"its descendant {opener}"
        return f"The collider at {name} is open, because {who} {known(junction.opener)}."

    if not path.junctions:
        return "Nothing can block a direct arrow."
    if not path.is_open:
        return " ".join(
            itertools.islice((about(j) for j in path.junctions if j.blocks), _MOST_REASONS)
        )
    colliders = [junction for junction in path.junctions if junction.kind is Kind.COLLIDER]
    sentences = [about(junction) for junction in colliders[:_MOST_REASONS]]
    if len(colliders) > _MOST_REASONS:
        sentences.append("Its other colliders are open too.")
    if len(colliders) < len(path.junctions):
        also = "" if colliders else ", and it has no collider"
        sentences.append(f"No chain or fork on it is observed{also}.")
    return " ".join(sentences)


def write(case: Case, report: Report) -> None:
    network = case.network
    paths, complete = PathFinder(case.given, case.first, case.second).listing(MOST_PATHS)
    separated = not any_open(paths)
    pair = f"{case.set_name(case.first)} and {case.set_name(case.second)}"
    if separated:
        why = (
            "Every path between them is blocked" if paths or not complete else "No path joins them"
        )
        report.verdict(
            f"{pair} are d-separated {case.given_phrase(case.in_graph)}. "
            f"{why}, so they are independent whatever the tables hold."
        )
    else:
        report.verdict(
            f"{pair} are d-connected {case.given_phrase(case.in_graph)}. A path between them is "
            "open, so the graph allows a dependence; the tables decide whether there is one."
        )
    case.note_set_aside(report, cuts_stay=True)
    if not separated:
        _suggest_separator(case, report)
    if paths:
        report.add(
            Heading(counted(len(paths), "path") if complete else f"The first {len(paths)} paths")
        )
    for path in paths:
        badge, why = "open" if path.is_open else "blocked", reason(network, case.evidence, path)
        report.add(Item(path_text(network, path), why, badge, path_marks(path)))
    if len(paths) > 1:
        report.hint("Point at a path to light it, and click to keep it lit.")
    if not complete:
        report.aside("Not every path is listed. The verdict does not depend on the list.")
    ends = tagged(case.first, "from") | tagged(case.second, "to")
    report.marks = path_marks(paths[0]) if paths else Marks(ends)


def _suggest_separator(case: Case, report: Report) -> None:
    network, given = case.network, case.given
    latent = network.latent
    done = interventions(case.evidence)
    if (more := minimal_separator(given, case.first, case.second, latent)) is not None:
        nodes, too = network.in_order(more), " too" * bool(case.others)
        needed = " With any of these left out, it would not." * (len(nodes) > 1)
        report.say(f"Observing {case.names(nodes)}{too} would separate them.{needed}")
        report.add(Button(f"Observe {case.names(nodes, 3)}", Observe(nodes, case.evidence)))
        return
    afresh = minimal_separator(Given.of(network.dag, done), case.first, case.second, latent)
    if afresh is not None:
        nodes = network.in_order(afresh)
        report.say(
            "No further observation would separate them, but they are separated with "
            + (f"only {case.names(nodes)} observed." if nodes else "nothing observed.")
        )
        text = f"Observe only {case.names(nodes, 3)}" if nodes else "Retract the observations"
        report.add(Button(text, Observe(nodes, done)))
    elif minimal_separator(Given.of(network.dag, done), case.first, case.second) is not None:
        report.say("No separating set exists without a latent node, which cannot be observed.")
    elif len(case.first) == len(case.second) == 1:
        report.say("No separating set exists, because an arrow joins them.")
    else:
        report.say("No separating set exists.")
