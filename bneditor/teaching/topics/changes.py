"""What the last change of evidence did."""

from typing import NamedTuple

import numpy as np

from bneditor.errors import counted
from bneditor.graph.paths import Listing, PathFinder
from bneditor.inference.mixture import Mixture
from bneditor.model.dag import NodeId
from bneditor.model.evidence import without
from bneditor.notation import format_pair
from bneditor.teaching.case import Case
from bneditor.teaching.curves import Axis, find_moment_digits, summary
from bneditor.teaching.report import Heading, Item, Marks, Report, tagged
from bneditor.teaching.topics.explaining_away import (
    NOTICEABLE,
    ExplainingAway,
    explained_away_text,
    explaining_away,
)
from bneditor.teaching.topics.paths import path_marks, path_text

_MOST_MOVES = 10


class Move(NamedTuple):
    node: NodeId
    state: int
    before: float
    after: float


def _densities(case: Case, node: NodeId) -> list[Mixture]:
    return [case.inquiry.given(each).density(node) for each in (case.old_evidence, case.evidence)]


def _size(case: Case, move: Move) -> float:
    """In probability; for a continuous node, the most that any value's P(below it) moved."""
    if not case.network[move.node].continuous:
        return abs(move.after - move.before)
    before, after = _densities(case, move.node)
    points = np.linspace(*Axis.round(before, after), 41)
    return float(np.abs(before.below(points) - after.below(points)).max())


def _move(case: Case, node: NodeId, state: int) -> Move:
    before, after = (case.chance(node, state, each) for each in (case.old_evidence, case.evidence))
    return Move(node, state, before, after)


def moves(case: Case) -> list[Move]:
    """For each other node whose posterior moved, the state that moved most; the largest first."""
    before, after = case.inquiry.given(case.old_evidence), case.inquiry.given(case.evidence)
    found, changed = [], set(case.changed)
    for node in case.network.nodes:
        if node in after.densities:
            if node not in changed and not after.density(node).is_close(before.density(node)):
                found.append(Move(node, 0, before.density(node).mean, after.density(node).mean))
            continue
        old, new = before.posterior(node), after.posterior(node)
        shift = np.abs(new - old) * (np.abs(new - old) > NOTICEABLE * np.maximum(old, new))
        if node not in changed and shift.any():
            # Of states that move equally, the first is usually the one that people mean.
            found.append(_move(case, node, int((shift >= shift.max() * (1 - 1e-6)).argmax())))
    return sorted(found, key=lambda move: -_size(case, move))


def examined(case: Case, move: Move) -> tuple[Move, ExplainingAway | None]:
    """The move to tell about: that of the state explained away, if there is one."""
    away = explaining_away(case, move.node)
    return _move(case, move.node, away.state) if away else move, away


def _open_paths(case: Case, node: NodeId) -> Listing:
    # Cutting or restoring arrows can move a bar too, along a path of the graph as it was.
    for evidence in (case.evidence, case.old_evidence):
        found = PathFinder(case.working(evidence), case.changed, [node]).listing(1, only_open=True)
        if found.paths:
            break
    return found


def _item(case: Case, move: Move) -> Item:
    (node, state, before, after), away = examined(case, move)
    paths, only_one = _open_paths(case, node)
    path = away.path if away else paths[0] if paths else None
    detail = []
    if path:
        opening = "Along" if only_one else "One of the open paths is"
        detail.append(f"{opening} {path_text(case.network, path)}.")
    if away:
        detail.append(explained_away_text(case, away))
    badge = "explained away" if away else "up" if after > before else "down"
    if case.network[node].continuous:
        old, new = _densities(case, node)
        digits = find_moment_digits(old, new)
        if abs(after - before) <= NOTICEABLE * old.sd:
            badge = "narrower" if new.sd < old.sd * (1 - NOTICEABLE) else "reshaped"
        title = f"{case.name(node)}: {summary(old, digits)} → {summary(new, digits)}"
    else:
        title = (
            f"{case.equals(node, state)}: {' → '.join(format_pair(before, after, case.notation))}"
        )
    return Item(title, " ".join(detail), badge, path_marks(path) if path else None)


def write(case: Case, report: Report) -> None:
    previous, changed = case.old_evidence, case.changed
    if case.previous is None or not changed:
        report.aside("Observe or retract something to see what it moves, and along which paths.")
        return
    case.inquiry.given(case.evidence).check_possible()
    if not case.inquiry.given(previous).possible:
        report.aside("The evidence was impossible before, so there is nothing to compare with.")
        return
    added = {node: case.evidence[node] for node in changed if node in case.evidence}
    parts = [f"entering {case.findings(added)}"] * bool(added)
    if replaced := {node: previous[node] for node in added if node in previous}:
        parts[0] += f" in place of {case.findings(replaced)}"
    if gone := without(previous, case.evidence):
        parts.append(f"retracting {case.findings(gone)}")
    moved, deed = moves(case), " and ".join(parts)
    outcome = f"moved {counted(len(moved), 'other node')}" if moved else "moved no other node"
    report.verdict(f"{deed[0].upper()}{deed[1:]} {outcome}.")
    report.marks = Marks(
        tagged([move.node for move in moved], "moved") | tagged(changed, "changed")
    )
    if moved:
        report.add(
            Heading("Largest moves first"), *(_item(case, move) for move in moved[:_MOST_MOVES])
        )
    if len(moved) > _MOST_MOVES:
        report.aside(f"{len(moved) - _MOST_MOVES:,} more moved by less.")
