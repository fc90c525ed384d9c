"""Editing a lesson, and keeping its steps in line with the network."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial

from bneditor.model import references
from bneditor.model.aggregates import rename_in_aggregates
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence, Intervention, Likelihood, shown_as, without
from bneditor.model.lesson import Panel, Step, checked_lesson
from bneditor.model.network import Network
from bneditor.model.snapshot import Model


def with_steps(model: Model, steps: Iterable[Step]) -> Model:
    lesson = checked_lesson(list(steps))
    return model if lesson == model.lesson else replace(model, lesson=lesson)


def insert_step(model: Model, index: int, step: Step) -> Model:
    return with_steps(model, [*model.lesson[:index], step, *model.lesson[index:]])


def replace_step(model: Model, index: int, step: Step) -> Model:
    return with_steps(model, [*model.lesson[:index], step, *model.lesson[index + 1 :]])


def remove_step(model: Model, index: int) -> Model:
    return with_steps(model, [*model.lesson[:index], *model.lesson[index + 1 :]])


def move_step(model: Model, old: int, new: int) -> Model:
    return insert_step(remove_step(model, old), new, model.lesson[old])


def each_step(model: Model, change: Callable[[Step], Step]) -> Model:
    return with_steps(model, map(change, model.lesson))


def follow_rename(model: Model, node: str, new: str, state: str | None = None) -> Model:
    """Rewrite the references to a node, or else to that state of it."""
    model = replace(model, aggregates=rename_in_aggregates(model.aggregates, node, new, state))
    return each_step(model, partial(_reworded, lambda t: references.renamed(t, node, new, state)))


def _reworded(change: Callable[[str], str], step: Step) -> Step:
    return replace(step, caption=change(step.caption), answer=change(step.answer))


def with_evidence(step: Step, evidence: Evidence, before: Network) -> Step:
    """A finding that is lost is written into the references that rested on it.

    They are then shown as broken, where they would otherwise take on another meaning unnoticed.
    """
    for node, finding in without(step.evidence, evidence).items():
        name = before[node].name
        state = "?" if isinstance(finding, Likelihood) else shown_as(before[node], finding)
        done = isinstance(finding, Intervention)
        step = _reworded(
            partial(references.with_condition, node=name, state=state, done=done), step
        )
    return replace(step, evidence=evidence)


def forget_nodes(step: Step, gone: Collection[NodeId], before: Network) -> Step:
    """References to the nodes stay in the texts, where they are shown as broken."""

    def kept(nodes: Iterable[NodeId]) -> tuple[NodeId, ...]:
        return tuple(node for node in nodes if node not in gone)

    asked = kept(step.asked)
    return replace(
        with_evidence(step, without(step.evidence, gone), before),
        focus=asked[0] if asked else None,
        along=asked[1:],
        # Counts that lose a split would say something else, so the step is shown as broken.
        against=() if step.panel is Panel.COUNTS and asked != step.asked else kept(step.against),
        state=0 if step.focus in gone else step.state,
        view=kept(step.view),
    )
