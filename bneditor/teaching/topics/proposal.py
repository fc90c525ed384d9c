"""How a learned graph differs from the one that was drawn."""

from collections.abc import Sequence

from bneditor.data.proposing import Proposal
from bneditor.data.scores import Score
from bneditor.errors import counted, listing
from bneditor.model.dag import Arrow
from bneditor.model.names import NamePair
from bneditor.teaching.report import Heading, Item, Marks, Report

_KEY = {"lit": "new", "blocked": "reversed", "missing": "removed", "headless": "either way"}


def describe(found: Proposal, score: str, most: int | None) -> Report:
    network, report = found.model.network, Report()
    loose, total = set(found.unoriented), network.arrow_count

    def ids(arrows: Sequence[NamePair]) -> list[Arrow]:
        return [(network.named(tail).id, network.named(head).id) for tail, head in arrows]

    headless = frozenset(ids(found.unoriented))

    def item(arrow: NamePair, field: str) -> Item:
        drawn = ids([arrow])
        marks = Marks(
            dict.fromkeys(drawn[0], "▲"),
            lit=drawn * (field != "missing"),
            missing=drawn * (field == "missing"),
            headless=headless,
            key=_KEY,
        )
        return Item(" → ".join(arrow), badge="either way" * (arrow in loose), marks=marks)

    changes = [
        ("New", "lit", found.added),
        ("Reversed", "blocked", found.reversed),
        ("Removed", "missing", found.removed),
    ]
    told = [f"{len(arrows):,} {title.lower()}" for title, _, arrows in changes if arrows]
    if not told:
        report.verdict(f"The data suggest the graph as it is, with {counted(total, 'arrow')}.")
    elif total == len(found.added) and not found.removed:
        report.verdict(f"The data suggest {counted(total, 'arrow')}.")
    else:
        report.verdict(f"The data suggest {counted(total, 'arrow')}: {listing(told)}.")
    if found.score is not None:
        before = found.score_before
        now = "" if before is None or not told else f", against {before:,.1f} before"
        report.say(f"{Score.named(score)} {found.score:,.1f}{now}. Higher is better.")
    if loose:
        report.say(
            f"The data cannot orient {len(loose):,} of the arrows: another graph, with such an "
            "arrow turned round, fits just as well."
        )
    kept = sorted(loose - {*found.added, *found.reversed})
    for title, field, arrows in (*changes, ("As drawn, but could point either way", "lit", kept)):
        if arrows:
            report.add(Heading(f"{title} ({len(arrows):,})"))
            report.add(*(item(arrow, field) for arrow in arrows[:most]))
            if most is not None and arrows[most:]:
                report.aside(f"The first {most} are listed.")
    report.gloss("A learned arrow shows dependence. It need not be a cause.")
    report.marks = Marks(
        lit=frozenset(ids(found.added)),
        blocked=frozenset(ids(found.reversed)),
        missing=ids(found.removed),
        headless=headless,
        key=_KEY,
    )
    return report
