"""The graphs of dagitty, which have no probabilities."""

import functools
import itertools
import re
from typing import Any

from lark import Lark, Token, Tree

from bneditor import progress
from bneditor.formats.extent import check_braced
from bneditor.formats.foreign.exporter import Export
from bneditor.formats.foreign.graph_importer import GraphImporter
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.text import at_line, line_at, parse, point
from bneditor.formats.foreign.variables import Variable
from bneditor.model.snapshot import Model

_GRAMMAR = r"""
start: "{" _statement* "}" REST?
_statement: setting | chain
setting: NAME "=" NAME
chain: _end (EDGE _end)* attributes?
_end: NAME | group
group: "{" _statement* "}"
attributes: "[" attribute* "]"
attribute: NAME ("=" NAME)?
EDGE.2: /<->|->|<-(?!@)|[<@-]-[>@-]|--/
NAME: /"(?:[\\]"|[^"\n])*+"|-?[\w.]++/
REST.3: /[\s\S]+/
%ignore /[\s;,]++/
"""
_QUOTED = r'"(?:[\\]"|[^"\n])*+"?'
_TERMINALS = {"NAME": "a name", "EDGE": "an arrow"}
_START = re.compile(r"\b(p?dag|mag|pag)\s*+\w*+\s*+(?=\{)", re.IGNORECASE)
_BOX = re.compile(r'\bbb\s*=\s*"([^",]+,[^",]+),([^"]+)"')
_ROLES = ("exposure", "outcome", "adjusted", "selected")
_SHORT_ROLES = {role[0]: role for role in _ROLES} | {"source": "exposure", "target": "outcome"}
_UNIT = 200  # of the canvas, in dagitty's coordinates


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def read(text: str) -> Importer:
    if start := _START.search(text):
        line = line_at(text, start.end())
        if start[1].lower() in ("mag", "pag"):
            raise at_line(
                line, f"a {start[1].upper()} stands for many graphs. Only a DAG can be opened."
            )
        body = "\n" * (line - 1) + text[start.end() :]
    else:  # dagitty also takes statements without "dag { }" around them
        body = f"{{{text}}}"
    check_braced(body, rf'\[(?:{_QUOTED}|[^\]"])*+', rf"{_QUOTED}|[\w.]++")
    tree = parse(_parser(), body, _TERMINALS)
    for rest in (each for each in tree.children if isinstance(each, Token)):
        quoted = rest.lstrip()[:1] in "'\"`"  # as in R, where <- and } are code
        if _START.search(rest) or (not quoted and re.search("->|<-|}", rest)):
            raise at_line(rest.line or 1, "the graph ends here, but more of one follows.")
    importer = GraphImporter("dagitty")
    _read_statements(importer, tree)
    if box := _BOX.search(body):
        _stretch_positions(importer, box)
    return importer.link_nodes()


def _read_statements(importer: GraphImporter, tree: Any) -> list[Variable]:
    """Return all the nodes that the statements name."""
    named: list[Variable] = []
    for chain in tree.children:
        if not isinstance(chain, Tree) or chain.data != "chain":
            continue
        progress.advance(0.4)
        parts: list[Any] = chain.children
        attributes = parts.pop().children if len(parts) % 2 == 0 else []
        if parts == ["graph"]:
            continue  # settings for the drawing
        ends = [
            _read_statements(importer, end)
            if isinstance(end, Tree)
            else [importer.ensure_node(_name(end), end.line)]
            for end in parts[::2]
        ]
        for edge, (left, right) in zip(parts[1::2], itertools.pairwise(ends), strict=True):
            importer.add_edges(left, edge, right, edge.line)
        for key, *value in (map(_name, attribute.children) for attribute in attributes):
            if key == "beta":
                importer.remark("The coefficients of the arrows were left out.")
            for node in ends[0] if len(ends) == 1 else ():
                apply_attribute(node, key, "".join(value))
        named += itertools.chain(*ends)
    return list(dict.fromkeys(named))


def _stretch_positions(importer: Importer, box: re.Match[str]) -> None:
    """dagitty fits its bounding box to the screen, each axis by itself."""
    (left, top), (right, bottom) = (point(corner) or (0, 0) for corner in box.groups())
    if min(right - left, bottom - top) > 1e-3:
        x_scale, y_scale = 6 / (right - left), 4 / (bottom - top)
        for node in importer.variables.values():
            if node.position:
                node.position = (node.position[0] * x_scale, node.position[1] * y_scale)


def _name(token: str) -> str:
    return token[1:-1].replace('\\"', '"').strip() if token[0] == '"' else str(token)


def apply_attribute(node: Variable, key: str, value: str) -> None:
    if key == "pos" and (at := point(value)):
        node.position = (at[0] * _UNIT, at[1] * _UNIT)
    elif key in ("latent", "unobserved", "l", "u"):
        node.latent = True
    elif key == "label":
        node.title = value
    elif (role := _SHORT_ROLES.get(key, key)) in _ROLES:
        node.description += f" {role.capitalize()}."


def _spelling(name: str) -> str:
    text = name.strip().replace("\\", "/")
    return text + "_" * (text in ("graph", "node"))


def write(model: Model) -> tuple[str, list[str]]:
    export = Export(model, "dagitty", _spelling, str, titled=False)
    export.leave_out()
    names = {node: '"' + name.replace('"', '\\"') + '"' for node, name in export.ids.items()}
    lines = []
    for node in export.nodes:
        attributes = [
            role for role in _ROLES if f"{role.capitalize()}." in node.description.split()
        ]
        attributes += ["latent"] * node.latent
        if at := model.diagram.positions.get(node.id):
            attributes.append(f'pos="{at[0] / _UNIT:.3f},{at[1] / _UNIT:.3f}"')
        lines.append(names[node.id] + f" [{','.join(attributes)}]" * bool(attributes))
        if export.ids[node.id] != node.name:
            export.remark("Names were changed to suit dagitty: {}.", node)
    lines += (f"{names[parent]} -> {names[child]}" for parent, child in model.network.dag.arrows())
    return "\n".join(["dag {", *lines, "}\n"]), export.notes
