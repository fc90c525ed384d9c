"""ProbModelXML, the format of OpenMarkov."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from bneditor.errors import ModelError
from bneditor.formats.foreign import markup
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.markup import Element
from bneditor.formats.foreign.text import at_line, numbers, point
from bneditor.formats.foreign.variables import Causes, Role, Rule, UnmodelledError, Variable
from bneditor.model.intervals import Interval
from bneditor.model.table import Array, check_rows, check_shape, one_hot

_ROLES = {"decision": Role.DECISION, "utility": Role.UTILITY}
_TYPES = ("BayesianNetwork", "InfluenceDiagram", "LIMID")
_TABLE_TYPES = ("Table", "ProbTable")
_MAX, _MIN = (
    ("OR / MAX", "GeneralizedMax", "CausalMax"),
    ("AND / MIN", "GeneralizedMin", "CausalMin"),
)


def read(text: str) -> Importer:
    root = markup.parse(text, "variables")
    network = root.one("probnet")
    if not network.tag:
        raise at_line(root.line, "the file has no <ProbNet>.")
    variables, kind = network.all("variables/variable"), network.get("type")
    for element in variables:
        if element.get("timeslice"):
            raise at_line(
                element.line, f"this {kind[:40]} has time slices, which are not modelled."
            )
    if kind not in _TYPES:
        raise at_line(
            network.line, f'a network of the type "{kind[:40]}" is not a Bayesian network.'
        )
    importer, links = Importer(description=network.one("comment").text), defaultdict(list)
    for element in variables:
        importer.declare(_variable(element))
    for link in network.all("links/link"):
        ends = _names(link, "variable") or [link.get("var1"), link.get("var2")]
        if link.get("directed") not in ("true", "1") or len(ends) != 2:
            raise at_line(link.line, "a link must be directed, between two variables.")
        links[importer.find(ends[1], link.line).identifier].append(ends[0])
    for element in network.all("potentials/potential"):
        role, names = element.get("role"), _names(element)
        if role in ("utility", "policy") or element.all("utilityvariable"):
            continue
        if not names or (role == "jointProbability" and names[1:]):
            raise at_line(element.line, "a potential must be for one variable, given its parents.")
        parents = dict.fromkeys(names[1:] + links.pop(names[0], []))
        importer.define(names[0], parents, element.line, partial(_rule, importer, element))
    for name, linked in links.items():
        importer.define(name, linked, importer.variables[name].line, lambda _: None)
    if any(each.tag == "uncertainvalues" for each in network.walk()):
        importer.remark("Distributions over the tables' numbers were left out.")
    for case in root.all("evidence/evidencecase"):
        findings = (
            (finding.get("variable"), finding.get("state") or finding.get("numericvalue"))
            for finding in case.all("finding")
        )
        importer.add_case("", findings)
    return importer


def _variable(element: Element) -> Variable:
    states, at = _names(element, "states/state"), element.one("coordinates")
    variable = Variable(element.get("name"), element.line, states, "", element.one("comment").text)
    variable.position = point(f"{at.get('x')} {at.get('y')}")
    variable.role = _ROLES.get(element.get("role"), Role.CHANCE)
    if variable.role is not Role.UTILITY and (element.get("type") == "numeric" or not states):
        variable.states, variable.unmodelled = (), "numeric values"
    thresholds = element.all("thresholds/threshold")
    if len(thresholds) == len(variable.states) + 1:
        variable.set_levels([threshold.get("value") for threshold in thresholds])
        sides = itertools.pairwise(threshold.get("belongsto") for threshold in thresholds)
        variable.intervals = [
            Interval(low, high, low_side != "left", high_side == "left")
            for (low, high, *_), (low_side, high_side) in zip(
                variable.intervals, sides, strict=False
            )
        ]
    return variable


def _names(element: Element, path: str = "variables/variable") -> list[str]:
    """Without repeats, since some files list a potential's variables twice."""
    names = [each.get("name") for each in element.all(path)]
    return list(dict.fromkeys(names)) if path == "variables/variable" else names


def _rule(importer: Importer, element: Element, variable: Variable) -> Rule | None:
    if element.get("type") in _TABLE_TYPES and not element.one("values").text:
        return None
    if element.get("type") != "ICIModel":
        return variable.rows(_table(element, variable, variable.parents))
    model, width = element.one("model").text, len(variable.states)
    if model not in (*_MAX, *_MIN) and (model, width) != ("Tuning", 3):
        raise UnmodelledError(f'the canonical model "{model[:40]}"')
    parts = {tuple(_names(each)[1:]): each for each in element.all("subpotentials/potential")}
    if len(parts) < len(element.all("subpotentials/potential")):
        raise ModelError("a cause is given two tables.")
    for parent in variable.parents:
        if (parent.identifier,) not in parts:
            raise ModelError(f'there is no table for its cause "{parent.identifier}".')
    effects = [_table(parts[p.identifier,], variable, [p]) for p in variable.parents]
    leak = _table(parts[()], variable, []) if () in parts else None
    if model == "Tuning":
        importer.remark("Tuning gates became tables: {}.", variable)
        return variable.rows(_tuned(variable, effects, np.eye(3)[1] if leak is None else leak))
    if model in _MIN:
        importer.remark(
            "Noisy-MIN is shown as noisy-MAX, with the first state strongest: {}.", variable
        )
    ranking = range(width)[:: 1 if model in _MIN else -1]
    return Causes(
        [each.tolist() for each in effects], None if leak is None else leak.tolist(), ranking
    )


def _table(element: Element, variable: Variable, parents: Sequence[Variable]) -> Array:
    """With an axis for each of these parents, whether or not the potential lists it."""
    family = [each.identifier for each in (*parents, variable)]
    check_shape(variable.identifier, shape := [len(each.states) for each in (*parents, variable)])
    kind, names = element.get("type"), _names(element)
    if kind == "Uniform":
        return np.full(shape, 1 / shape[-1])
    if not set(names) <= set(family) or names[:1] != family[-1:]:
        raise ModelError("a part of its potential is over other variables.")
    if kind == "Tree/ADD":
        return _tree(element, variable, parents, shape)
    if kind == "Delta" and element.all("state"):
        state = element.one("state")
        return one_hot(
            np.full(shape[:-1], variable.state(state.text or state.get("name"))), shape[-1]
        )
    if kind not in _TABLE_TYPES:
        raise UnmodelledError(f'a potential of the type "{kind[:40]}"')
    axes = [family.index(name) for name in reversed(names)]  # the first listed is fastest
    sizes = [shape[axis] for axis in axes]
    values = numbers(element.one("values").text, math.prod(sizes)).reshape(sizes)
    padded = [size if axis in axes else 1 for axis, size in enumerate(shape)]
    return np.broadcast_to(values.transpose(np.argsort(axes).tolist()).reshape(padded), shape)


def _tree(
    element: Element, variable: Variable, parents: Sequence[Variable], shape: list[int]
) -> Array:
    top, names = element.one("topvariable").get("name"), [parent.identifier for parent in parents]
    branches = element.all("branches/branch")
    if top not in names or not all(b.all("potential") and b.all("states") for b in branches):
        raise UnmodelledError("a tree with thresholds or references")
    axis, table = names.index(top), np.zeros(shape)
    covered = [name for branch in branches for name in _names(branch, "states/state")]
    if sorted(covered) != sorted(parents[axis].states):
        raise ModelError(f'its tree needs one branch for each state of "{top}".')
    for branch in branches:
        states = [*map(parents[axis].state, _names(branch, "states/state"))]
        part = _table(branch.one("potential"), variable, parents)
        table.swapaxes(0, axis)[states] = part.swapaxes(0, axis)[states]
    return table


def _tuned(variable: Variable, effects: Sequence[Array], leak: Array) -> Array:
    """Each cause and the leak push down, not at all, or up. The node is the sign of the sum."""
    check_shape(variable.identifier, [*variable.shape[:-1], 2 * len(effects) + 3])
    totals = leak[None]
    for effect in (leak[None], *effects):
        check_rows(effect, lambda _: "a row of a cause")
    for effect in effects:
        shifted = np.stack([np.pad(totals, ((0, 0), (push, 2 - push))) for push in range(3)], 1)
        totals = (effect @ shifted).reshape(-1, shifted.shape[-1])
    middle = totals.shape[1] // 2
    return np.asarray(np.add.reduceat(totals, [0, middle, middle + 1], axis=1))
