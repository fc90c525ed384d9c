"""How this model differs from another."""

from collections.abc import Iterable
from typing import NamedTuple

from bneditor.errors import listing
from bneditor.model.dag import Arrow
from bneditor.model.names import NamePair
from bneditor.model.network import Network
from bneditor.notation import find_distinguishing_digits
from bneditor.teaching.case import Case
from bneditor.teaching.comparison import Comparison, compare_networks
from bneditor.teaching.report import Button, Choose, Heading, Item, Marks, Report, tagged

_MOST_LISTED = 60


class Sides(NamedTuple):
    """How a sentence says that something is in the first model, and in the second."""

    first: str
    second: str


def write(case: Case, report: Report) -> None:
    if case.other is None:
        report.say("Hold this model against another, such as a student's answer against yours.")
    else:
        name, other = case.other
        found = compare_networks(case.network, other, stop=case.inquiry.checkpoint)
        describe(found, case.network, Sides("here", f"in {name}"), report, _MOST_LISTED)
    report.add(
        Button("Compare with a file…", Choose(from_clipboard=False)),
        Button("Compare with the clipboard", Choose(from_clipboard=True)),
    )


def _verdict(found: Comparison) -> str:
    if found.identical:
        return "The two have the same nodes, arrows and tables."
    if not found.equivalent:
        return f"The graphs are not equivalent. {found.reason}"
    if not found.reversed_arrows and not (found.different_tables or found.different_states):
        return "The graphs are the same, but not every table could be compared."
    if not found.reversed_arrows:
        return "The graphs are the same, but the states or the tables are not."
    return (
        f"The graphs differ but are equivalent: they imply the same independencies. {found.reason}"
        + " Their tables give the same joint distribution too." * found.same_joint
        + " Their tables do not agree." * bool(found.different_tables or found.turned_tables)
    )


def describe(
    found: Comparison, network: Network, sides: Sides, report: Report, most: int | None = None
) -> None:
    def section(noun: str, items: list[Item]) -> None:
        if items:
            report.add(Heading(f"{noun} ({len(items):,})"), *items[:most])
            if most is not None and len(items) > most:
                report.aside(f"The first {most} are listed.")

    def node_item(name: str, tag: str, detail: str) -> Item:
        return Item(name, detail, marks=Marks({network.named(name).id: tag}))

    def drawable(arrows: Iterable[NamePair]) -> list[Arrow]:
        strangers = set(found.nodes_only_in_second)
        ends = (network.ids(arrow) for arrow in arrows if strangers.isdisjoint(arrow))
        return [(tail, head) for tail, head in ends]

    key = {"lit": f"only {sides.first}", "blocked": "reversed", "missing": f"only {sides.second}"}
    report.verdict(_verdict(found))
    section(
        "Nodes",
        [node_item(name, "only here", f"Only {sides.first}.") for name in found.nodes_only_in_first]
        + [Item(name, f"Only {sides.second}.") for name in found.nodes_only_in_second],
    )
    section(
        "Arrows",
        [
            Item(" → ".join(a), f"Only {sides.first}.", marks=Marks(lit=drawable([a]), key=key))
            for a in found.arrows_only_in_first
        ]
        + [
            Item(
                " → ".join(a), f"Only {sides.second}.", marks=Marks(missing=drawable([a]), key=key)
            )
            for a in found.arrows_only_in_second
        ]
        + [
            Item(
                " → ".join(a),
                f"It points the other way {sides.second}.",
                marks=Marks(blocked=drawable([a]), key=key),
            )
            for a in found.reversed_arrows
        ],
    )
    section(
        "States",
        [
            node_item(
                name,
                "states differ",
                _both(listing(ours) or "Continuous", listing(theirs) or "continuous", sides),
            )
            for name, (ours, theirs) in found.different_states.items()
        ],
    )
    tables = []
    for name, rows, _, _, *values, cell in found.different_tables + found.turned_tables:
        opening = f"{rows:,} rows differ, this one most. " * (rows > 1)
        digits = find_distinguishing_digits(
            values[0], values[1], lambda value, count: f"{value:.{count}g}", 6
        )
        ours, theirs = (f"{value:.{digits}g}" for value in values)
        numbers = _both(ours, theirs, sides)
        tables.append(node_item(name, "table differs", f"{opening}{cell} is {numbers}"))
    section("Tables", tables)
    if found.tables_not_compared:
        report.aside(
            "Tables are not compared where parents, states or kinds differ: "
            f"{listing(found.tables_not_compared, 8)}."
        )
    if respelt := found.respelt + [(ours, theirs) for _, ours, theirs in found.respelt_states]:
        pairs = [f'"{ours}" for "{theirs}"' for ours, theirs in dict.fromkeys(respelt)]
        report.aside(f"Taken as the same name: {listing(pairs, 8)}.")
    report.marks = Marks(
        tagged(
            network.ids(each.node for each in found.different_tables + found.turned_tables),
            "table differs",
        )
        | tagged(network.ids(found.different_states), "states differ")
        | tagged(network.ids(found.nodes_only_in_first), "only here"),
        lit=frozenset(drawable(found.arrows_only_in_first)),
        blocked=frozenset(drawable(found.reversed_arrows)),
        missing=drawable(found.arrows_only_in_second),
        key=key,
    )
    if any([report.marks.lit, report.marks.blocked, report.marks.missing]):
        report.hint(
            f"On the canvas, a heavy orange arrow is only {sides.first}, a dashed purple one is "
            f"only {sides.second}, and a dashed black or white one is reversed. Nodes that are "
            "not here are only listed, as are their arrows."
        )


def _both(ours: str, theirs: str, sides: Sides) -> str:
    return f"{ours} {sides.first}, but {theirs} {sides.second}."
