"""XDSL, the format of GeNIe and SMILE."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from xml.etree import ElementTree

from bneditor.errors import ModelError
from bneditor.formats.foreign import genie_view, linear, markup, properties
from bneditor.formats.foreign.exporter import WHOLE_NETWORK, Export, number_list, word
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.markup import Element, add
from bneditor.formats.foreign.placing import note_size
from bneditor.formats.foreign.state_rewriting import add_padding_state, sort_strongest_first
from bneditor.formats.foreign.text import at_line, numbers
from bneditor.formats.foreign.variables import (
    Causes,
    Choices,
    Equations,
    Role,
    Rule,
    UnmodelledError,
    Variable,
    interval_names,
)
from bneditor.model.diagram import Point
from bneditor.model.gate import Gate
from bneditor.model.network import Node
from bneditor.model.noisy import NoisyMax
from bneditor.model.snapshot import Model
from bneditor.model.table import Table, check_rows

_ROLES = {"decision": Role.DECISION, "utility": Role.UTILITY, "mau": Role.UTILITY}


def read(text: str) -> Importer:
    root = markup.parse(text, "nodes")
    genie, elements = root.one("extensions/genie"), root.all("nodes/*")
    if not root.all("nodes"):
        raise at_line(root.line, "the file has no <nodes>.")
    importer = Importer(
        genie.get("name") or root.get("id"), genie_view.prose(genie, genie.one("comment"))
    )
    importer.author = _properties(root.one("properties")).get("author", "")
    for element in elements:
        importer.declare(_variable(element))
    genie_view.read_drawing(importer, genie)
    genie_view.tell_of_losses(importer, genie, elements)
    # Every version of aGrUM that has been tested writes the first parent fastest.
    backwards = "agrum" in genie.get("app").lower()
    for element in elements:
        parents = element.one("parents").text.split()
        rule = partial(_rule, importer, element, backwards)
        importer.define(element.get("id"), parents, element.line, rule)
    if root.all("dynamic/*") or any(element.get("dynamic") == "plate" for element in elements):
        arcs = " Its temporal arcs and their tables were left out." * bool(root.all("dynamic/*"))
        importer.remark(f"Time slices are not modelled: this is the first slice alone.{arcs}")
    for case in root.all("cases/case"):
        findings = [
            finding for finding in case.all("evidence") if finding.get("slice") in ("", "0")
        ]
        if len(findings) < len(case.all("evidence")):
            importer.remark("Saved findings in later time slices were left out.")
        pairs = ((item.get("node"), item.get("state") or item.get("value")) for item in findings)
        importer.add_case(case.get("name"), pairs)
    return importer


def _properties(element: Element) -> dict[str, str]:
    return {each.get("id"): each.text for each in element.all("property")}


def _variable(element: Element) -> Variable:
    states = [state.get("id") for state in element.all("state")]
    edges, points = (element.one(tag).text.split() for tag in ("intervals", "pointvalues"))
    if not any(states):  # GeNIe needs no identifiers for numeric states
        states = interval_names(edges) or points or states
    variable = Variable(element.get("id"), element.line, states)
    variable.set_levels(edges or points)
    variable.role, extra = _ROLES.get(element.tag, Role.CHANCE), _properties(element)
    if not variable.states and element.tag in ("cpt", "deterministic", "noisymax", "decision"):
        raise at_line(element.line, f'"{variable.identifier}" has no state.')
    variable.state_titles = properties.split(extra.pop("state_names", ""))
    variable.latent = extra.pop("latent", "") == "true"
    variable.has_padding_state = extra.pop("padding_state", "") == "true"
    properties.read_intervals(variable, extra.pop("state_intervals", ""))
    variable.description = "\n".join(f"{key}: {text}" for key, text in extra.items() if text)
    variable.describe("Intervals", edges)
    if element.get("dynamic") == "terminal":
        variable.unmodelled = "a place after the last time slice"
    return variable


def _rule(importer: Importer, element: Element, backwards: bool, variable: Variable) -> Rule | None:
    match element.tag:
        case "cpt" if not element.one("probabilities").text:
            return None
        case "cpt":
            if backwards and variable.parents[1:]:
                importer.remark(
                    "Read with the first parent fastest, as pyAgrum writes XDSL: {}.", variable
                )
            values = numbers(element.one("probabilities").text, variable.cells)
            return variable.rows(values, first_fastest=backwards)
        case "deterministic":
            variable.check_choices(names := element.one("resultingstates").text.split())
            return Choices(list(map(variable.state, names)))
        case "noisymax":
            return _causes(element, variable)
        case "equation" if not variable.states:
            definition = element.one("definition")
            name, _, text = definition.text.partition("=")
            if name.strip() != variable.identifier:
                raise ModelError(f"its definition must start with {variable.identifier}=.")
            expression = linear.parse(text)
            found = Equations([each.equation(expression) for each in linear.combinations(variable)])
            if definition.attributes or element.all("discretization"):
                importer.remark(
                    "The bounds and intervals of equations were left out: {}.", variable
                )
            return found
    raise UnmodelledError(f"the kind <{element.tag[:40]}>")


def _causes(element: Element, variable: Variable) -> Causes:
    """The blocks come in each parent's order of strength, and the leak's last."""
    sizes, width = [len(parent.states) for parent in variable.parents], len(variable.states)
    strengths: list[float] = [state for size in sizes for state in range(size)]
    if strengths_text := element.one("strengths").text:
        strengths = numbers(strengths_text, sum(sizes)).tolist()
    values = numbers(element.one("parameters").text, width * (sum(sizes) + 1))
    check_rows(values.reshape(-1, width), lambda row: f"block {row + 1} of its parameters")
    blocks, effects, start = values.reshape(-1, width).tolist(), [], 0
    for size in sizes:
        if sorted(order := strengths[start : start + size]) != list(range(size)):
            raise ModelError("its strengths must list each state of each parent once.")
        effects.append([blocks[start + order.index(state)] for state in range(size)])
        start += size
    return Causes(effects, blocks[-1], range(width))


def write(model: Model) -> tuple[str, list[str]]:
    turned = [node for node in model.network if _is_noisy(node) and not _is_ranked(node)]
    for node in turned:
        model = replace(model, network=sort_strongest_first(model.network, node.id))
    padded = [node for node in model.network if len(node.states) == 1]
    for node in padded:
        model = replace(model, network=add_padding_state(model.network, node.id))
    spell = partial(word, allows_unicode=True)
    export = Export(model, "XDSL", spell, spell, str.lower)
    for node in padded:
        export.remark("GeNIe needs two states, so a state of probability 0 was added: {}.", node)
    export.leave_out(*WHOLE_NETWORK, "the notes")
    export.tell_of_renaming()
    for node in turned:
        export.remark("States were reordered, since XDSL lists the strongest first: {}.", node)
    root = ElementTree.Element("smile", version="1.0", id=word(model.title or "Network"))
    root.set("numsamples", "10000")
    if model.author:
        add(add(root, "properties"), "property", model.author, id="author")
    nodes, padded_ids = add(root, "nodes"), {node.id for node in padded}
    for node in map(model.network.__getitem__, model.network.dag.order):  # parents must come first
        element = _write_node(export, nodes, node)
        if node.id in padded_ids:
            add(element, "property", "true", id="padding_state")
    name = model.title or "Network"
    _write_drawing(
        export,
        add(add(root, "extensions"), "genie", version="1.0", app=genie_view.OUR_APP, name=name),
    )
    return markup.serialise(root), export.notes


def _is_noisy(node: Node) -> bool:
    """As XDSL has it: every cause is absent in one of its states."""
    found = node.distribution
    return isinstance(found, NoisyMax) and all(cause.off is not None for cause in found.causes)


def _is_ranked(node: Node) -> bool:
    found = node.distribution
    return isinstance(found, NoisyMax) and list(found.ranking) == sorted(found.ranking)


def _write_node(export: Export, nodes: ElementTree.Element, node: Node) -> ElementTree.Element:
    found, states = node.distribution, export.states[node.id]
    if node.continuous:
        kind, parts = "equation", {"definition": _definition(export, node)}
    elif isinstance(found, NoisyMax) and _is_noisy(node):
        kind, parts = (
            "noisymax",
            _noisy_parts(found, iter(export.rows(node, compact=True).tolist())),
        )
    elif isinstance(found, Gate) or (
        isinstance(found, Table) and found.chosen and not found.has_unset
    ):
        if isinstance(found, Gate):
            export.remark("Functions were written as a state for each row: {}.", node)
        chosen = (states[state] for state in node.table().rows.argmax(axis=1).tolist())
        kind, parts = "deterministic", {"resultingstates": " ".join(chosen)}
    else:
        kind, parts = "cpt", {"probabilities": number_list(export.rows(node).ravel().tolist())}
    element = add(nodes, kind, id=export.ids[node.id])
    for state in states:
        add(element, "state", id=state)
    if node.parents:
        add(element, "parents", " ".join(export.ids[parent] for parent in node.parents))
    for tag, text in parts.items():
        add(element, tag, text)
    if tuple(states) != node.states:
        add(element, "property", properties.joined(node.states), id="state_names")
    if node.latent:
        add(element, "property", "true", id="latent")
    if intervals := properties.format_intervals(node):
        add(element, "property", intervals, id="state_intervals")
    return element


def _noisy_parts(noisy: NoisyMax, rows: Iterator[list[float]]) -> dict[str, str]:
    strengths, blocks, absent = [], [], [0.0] * (len(noisy.ranking) - 1) + [1.0]
    for effects, off in noisy.causes:
        present = [state for state in range(len(effects)) if state != off]
        strengths += [*present, off]
        blocks += [*(next(rows) for _ in present), absent]
    parameters = " ".join(map(number_list, [*blocks, next(rows)]))
    return {"strengths": " ".join(map(str, strengths)), "parameters": parameters}


def _definition(export: Export, node: Node) -> str:
    network = export.model.network
    inputs = [export.ids[parent] for parent in network.continuous(node.parents)]
    texts = [
        " ".join(
            [
                f"Normal({row[0]!r},{row[-1]!r})" if row[-1] else repr(row[0]),
                *linear.terms(row, inputs),
            ]
        )
        for row in export.rows(node, compact=True).tolist()
    ]
    for parent in reversed(node.parents):
        if size := len(network[parent].states):
            groups = (texts[start : start + size] for start in range(0, len(texts), size))
            texts = [f"Choose({export.ids[parent]},{','.join(group)})" for group in groups]
    return f"{export.ids[node.id]}={texts[0]}"


def _write_drawing(export: Export, genie: ElementTree.Element) -> None:
    model, centres = export.model, export.positions()
    corners = [*centres.values(), *(note.position for note in model.diagram.notes.values())]
    left, top = (min((corner[axis] for corner in corners), default=0) - 100 for axis in (0, 1))

    def place(element: ElementTree.Element, x: float, y: float, size: Point) -> None:
        add(element, "font", color="000000", name="Arial", size="8")
        box = (x - left, y - top, x - left + size[0], y - top + size[1])
        add(element, "position", " ".join(f"{edge:.0f}" for edge in box))

    if model.description:
        add(genie, "comment", model.description)
    for node in export.nodes:
        add(element := add(genie, "node", id=export.ids[node.id]), "name", node.name)
        add(element, "interior", color="e5f6f7")
        add(element, "outline", color="000080")
        place(element, centres[node.id][0] - 60, centres[node.id][1] - 25, (120, 50))
        if node.description:
            add(element, "comment", node.description)
    for note in model.diagram.notes.values():
        add(element := add(genie, "textbox"), "caption", note.text)
        place(element, *note.position, note_size(note.text))
