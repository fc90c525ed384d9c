"""Bayes ball, one arrival at a time."""

from bneditor.graph.given import Given
from bneditor.graph.separation import Visit, roll
from bneditor.teaching.case import Case
from bneditor.teaching.report import Heading, Item, Marks, Nodes, Report, tagged

_MOST_PRINTED = 200
_RULES = {
    (False, True): "At an unobserved node, a ball from a child goes on to parents and children.",
    (False, False): "At an unobserved node, a ball from a parent goes on to children only.",
    (True, False): "At an observed node, a ball from a parent returns to all parents.",
    (True, True): "At an observed node, a ball from a child stops.",
}


def _rule(given: Given, visit: Visit) -> str:
    if visit.sender is None:
        return "It starts as if it came from a child, so it goes to parents and children."
    if visit.node in given.soft and not visit.from_child:
        return (
            "A likelihood finding is an observed child: a ball from a parent goes on to the "
            "children, and that child also returns it to all parents."
        )
    return _RULES[visit.node in given.observed, visit.from_child]


def _arrival(case: Case, visit: Visit) -> str:
    if visit.sender is None:
        return f"The ball starts at {case.name(visit.node)}."
    sender = f"{'child' if visit.from_child else 'parent'} {case.name(visit.sender)}"
    return f"The ball reaches {case.name(visit.node)} from its {sender}."


def _onward(case: Case, given: Given, visit: Visit, earlier: list[Visit]) -> str:
    here = [other for other in earlier if other.node == visit.node]
    parents, children = given.dag.parents[visit.node], given.dag.children[visit.node]
    allowed = parents * visit.up + children * visit.down
    fresh = parents * (visit.up and not any(other.up for other in here))
    fresh += children * (visit.down and not any(other.down for other in here))
    if fresh:
        return f" Next it goes to {case.names(fresh, 5)}."
    if allowed:
        return " It has been sent that way from here already."
    return " There are none, so it ends here." if visit.up or visit.down else ""


def write(case: Case, report: Report) -> None:
    given, network = case.given, case.network
    visits = list(roll(given, case.first))
    report.steps = len(visits) + 1  # the last step sums up
    shown = visits if case.step is None else visits[: case.step + 1]
    finished = case.step is None or case.step >= len(visits)
    reached = {visit.node for visit in shown if visit.down} - set(case.first)

    if case.step is None:
        for index, visit in enumerate(visits[:_MOST_PRINTED]):
            detail = _rule(given, visit) + _onward(case, given, visit, visits[:index])
            report.add(Item(f"{index + 1}. {_arrival(case, visit)}", detail))
        if len(visits) > _MOST_PRINTED:
            report.aside(f"{len(visits) - _MOST_PRINTED:,} more steps follow.")
    elif not finished:
        visit = shown[-1]
        onward = _onward(case, given, visit, shown[:-1])
        report.verdict(f"{_arrival(case, visit)} {_rule(given, visit)}{onward}")
    if finished:
        report.verdict(
            "The ball has nowhere new to go. The unobserved nodes that it reached are d-connected "
            f"to {case.set_name(case.first)} {case.given_phrase(case.in_graph)}, "
            "and the others are d-separated."
        )
    case.note_set_aside(report, cuts_stay=True)
    report.add(Nodes("Reached" if finished else "Reached so far", network.in_order(reached)))
    if finished:
        missed = network.nodes.keys() - reached - given.observed - set(case.first)
        report.add(Nodes("Never reached", network.in_order(missed)))
    else:
        report.add(Heading("The four rules"))
        used = _rule(given, shown[-1])
        report.add(*(Item("", rule, "now" * (rule == used)) for rule in _RULES.values()))
    travelled = [
        (visit.node, visit.sender) if visit.from_child else (visit.sender, visit.node)
        for visit in shown
        if visit.sender is not None
    ]
    report.marks = Marks(
        tagged(reached, "reached") | tagged(case.first, "start"),
        lit=frozenset(travelled),
        ball=None if finished else (shown[-1].sender, shown[-1].node),
        key={"lit": "the ball's way"},
    )
