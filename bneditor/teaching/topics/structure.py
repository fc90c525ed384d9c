"""What the arrows alone say: relatives, implied independencies, the moral graph, equivalents."""

import itertools
import random
from collections.abc import Sequence
from functools import partial

from bneditor.editing.arrows import reverse_arrow
from bneditor.errors import counted
from bneditor.graph.equivalence import Member, equivalent_graphs, is_covered
from bneditor.graph.structure import (
    Independence,
    implied_independencies,
    marriages,
    reading_order,
    v_structures,
)
from bneditor.model.dag import Arrow, Dag
from bneditor.model.evidence import Evidence, interventions
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.teaching.case import Case
from bneditor.teaching.report import (
    Edit,
    Heading,
    Item,
    Marks,
    Nodes,
    Observe,
    Report,
    Turns,
    tagged,
)

_MOST_LISTED = 30
_MOST_GRAPHS = 200
_MOST_LINKS_DRAWN = 3000
_ONE_ARROW = {"lit": "reversible"}


def _statement(case: Case, claim: Independence) -> Item:
    node, others, given = claim
    title = f"{case.name(node)} ⊥ {case.set_name(others)}"
    title += f" | {', '.join(case.network.names(given))}" * bool(given)
    marks = Marks(tagged(others, "⊥") | tagged(given, "given") | {node: "this"})
    # Findings on the parents may stay; any other could open a path.
    keep: Evidence = {n: f for n, f in case.evidence.items() if n in given and f.state is not None}
    if any(case.network[parent].latent for parent in given):
        return Item(
            title, "Its condition has a latent node, which cannot be observed.", marks=marks
        )
    return Item(title, marks=marks, action=Observe(given, keep, ([node], others)))


def write_relatives(case: Case, report: Report) -> None:
    network, node, name = case.network, case.node, case.name(case.node)
    parents, below = network[node].parents, network.dag.descent([node])
    above = network.dag.ancestry([node]) - {node}
    rest = [other for other in network.nodes if other not in below]
    others = tuple(other for other in rest if other not in parents)
    if not others:
        report.verdict(
            f"{name} has no non-descendants besides its parents, "
            "so its local Markov property says nothing."
        )
    else:
        condition = (
            f"Given just its parents, {name}"
            if parents
            else f"{name} has no parents, so with nothing observed it"
        )
        report.verdict(f"{condition} is independent of its non-descendants.")
        report.add(_statement(case, Independence(node, others, parents)))
        report.hint("Click it to observe just the parents and see the paths.")
    case.note_uncut(report)
    if len(below) > 1:
        report.aside("Parents do not screen off descendants, which can still tell about it.")
    report.add(
        Nodes("Ancestors", network.in_order(above)),
        Nodes("Descendants", network.in_order(below - {node})),
        Nodes("Non-descendants", rest),
    )
    report.marks = Marks(
        tagged(rest, "non-descendant")
        | tagged(above, "ancestor")
        | tagged(parents, "parent")
        | tagged(below, "descendant")
        | {node: "focus"}
    )


def write_independencies(case: Case, report: Report) -> None:
    claims = list(itertools.islice(implied_independencies(case.network.dag), _MOST_LISTED + 1))
    case.note_uncut(report)
    if not claims:
        report.verdict(
            "Every two nodes are joined by an arrow, so the graph implies no independence."
        )
        return
    report.verdict(
        "Given its parents, each node is independent of the other nodes before it. Every "
        "independence that the graph implies follows from these, and none of them from the rest."
    )
    order = reading_order(case.network.dag)
    report.aside(
        f"The order is {', '.join(case.network.names(order[:12]))}{', …' if order[12:] else '.'}"
    )
    report.hint("Click one to observe just its condition and see the paths.")
    report.add(*(_statement(case, claim) for claim in claims[:_MOST_LISTED]))
    if len(claims) > _MOST_LISTED:
        report.aside(f"The first {_MOST_LISTED} are shown; there is at most one for each node.")


def write_moral_graph(case: Case, report: Report) -> None:
    dag = case.network.dag
    links = marriages(dag)
    report.verdict(
        "The moral graph joins the parents of each node and drops the directions. "
        "A node's neighbours in it are its Markov blanket."
    )
    case.note_uncut(report)
    report.add(Heading(f"{counted(len(links), 'link')} added"))
    for first, second in links[:_MOST_LISTED]:
        children = [child for child in dag.children[first] if dag.has_arrow((second, child))]
        marks = Marks(
            tagged([first, second], "parent") | tagged(children, "child"), links=[(first, second)]
        )
        title = f"{case.name(first)} — {case.name(second)}"
        report.add(Item(title, f"Both are parents of {case.names(children, 4)}.", marks=marks))
    if len(links) > _MOST_LISTED:
        drawn = f", and the first {_MOST_LINKS_DRAWN:,} drawn" * (len(links) > _MOST_LINKS_DRAWN)
        report.aside(f"The first {_MOST_LISTED} are listed{drawn}.")
    report.marks = Marks(headless=frozenset(dag.arrows()), links=links[:_MOST_LINKS_DRAWN])


def reversed_in_turn(model: Model, arrows: Sequence[Arrow]) -> Model:
    for arrow in arrows:
        model = reverse_arrow(model, arrow)
    return model


def turnable(network: Network, members: list[Member]) -> list[Member]:
    """Those in which no discrete node has a continuous parent, so that they can hold the joint."""
    return [m for m in members if not any(_is_mixed(network, arrow) for arrow in m.reversals)]


def _is_mixed(network: Network, arrow: Arrow) -> bool:
    return network[arrow[0]].continuous != network[arrow[1]].continuous


def _offer_steps(members: list[Member], complete: bool, report: Report) -> None:
    """Through a fixed order of the class. Part of a class has none, so any other member will do."""
    ordered = sorted(members)
    place = ordered.index(members[0])
    around = [
        ordered[(place + step) % len(ordered)] if complete else random.choice(members[1:])
        for step in (-1, 1)
    ]
    back, onward = (
        Edit("Reverse Arrows", partial(reversed_in_turn, arrows=m.reversals)) for m in around
    )
    report.turns = Turns(
        back, onward, f"Graph {place + 1} of {len(members)}" if complete else "At random"
    )


def write_equivalents(case: Case, report: Report) -> None:
    dag: Dag = case.network.dag
    members, complete = equivalent_graphs(dag, _MOST_GRAPHS, case.inquiry.checkpoint)
    reversible = members[0].arrows
    compelled = set(dag.arrows()).difference(reversible)
    if len(members) == 1:
        report.verdict("No other graph implies the same independencies: every arrow is compelled.")
    else:
        if (reachable := turnable(case.network, members))[1:]:
            _offer_steps(reachable, complete, report)
        count = f"{len(members):,}" if complete else f"More than {_MOST_GRAPHS}"
        report.verdict(
            f"{count} graphs have these links and v-structures, and so the same independencies. "
            + (
                "Each can hold the same joint, so observations cannot choose between them; "
                "interventions can."
                if len(reachable) == len(members)
                else "Some give a discrete node a continuous parent, which these kinds of node "
                "cannot express."
            )
        )
    case.note_uncut(report)
    if len(members) > 1 and (done := interventions(case.evidence)):
        report.say(f"With {case.findings(done)} in force, reversing an arrow can move the bars.")

    def arrow_text(arrow: Arrow) -> str:
        return " → ".join(case.network.names(arrow))

    if reversible:
        report.add(Heading(f"{counted(len(reversible), 'reversible arrow')}, drawn dashed"))
    for arrow in reversible[:_MOST_LISTED]:
        if is_covered(dag.parents, arrow) and not _is_mixed(case.network, arrow):
            edit = Edit("Reverse Arrow", partial(reverse_arrow, arrow=arrow))
            detail = "It can be reversed by itself, keeping the joint."
            report.add(
                Item(arrow_text(arrow), detail, "reverse", Marks(lit=[arrow], key=_ONE_ARROW), edit)
            )
        else:
            detail = "Another must be reversed first."
            if _is_mixed(case.network, arrow):
                detail = f"{case.name(arrow[1])} must be discretised first."
            report.add(Item(arrow_text(arrow), detail, marks=Marks(lit=[arrow], key=_ONE_ARROW)))
    report.add(Heading(f"{counted(len(compelled), 'compelled arrow')}, drawn heavy"))
    listed = [arrow_text(arrow) for arrow in dag.arrows() if arrow in compelled][: _MOST_LISTED + 1]
    report.say("; ".join(listed[:_MOST_LISTED]) + "; …" * (len(listed) > _MOST_LISTED) or "None.")
    found = list(itertools.islice(v_structures(dag), _MOST_LISTED + 1))
    report.add(Heading("V-structures"))
    for first, child, second in found[:_MOST_LISTED]:
        marks = Marks(
            {child: "collider"}, lit=[(first, child), (second, child)], key={"lit": "v-structure"}
        )
        report.add(Item(f"{arrow_text((first, child))} ← {case.name(second)}", marks=marks))
    if not found or len(found) > _MOST_LISTED:
        report.aside(f"The first {_MOST_LISTED} are shown." if found else "None.")
    report.marks = Marks(
        lit=compelled, dashed=reversible, key={"lit": "compelled", "dashed": "reversible"}
    )
