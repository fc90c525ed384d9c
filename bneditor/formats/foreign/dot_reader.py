"""Reader of Graphviz DOT, which holds a graph without probabilities."""

import functools
import html
import itertools
import re
from collections.abc import Iterable
from typing import Any

from lark import Lark, Tree

from bneditor import progress
from bneditor.formats.extent import check_braced
from bneditor.formats.foreign.graph_importer import GraphImporter
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.text import parse, point
from bneditor.formats.foreign.variables import Variable

type Attributes = dict[str, str]

_STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
_HTML = r"<(?:[^<>]++|<[^<>]*+>)*+>"
_COMMENT = r"\/\/[^\n]*+|\/\*[\s\S]*?(?:\*\/|\Z)|#[^\n]*+"
_GRAMMAR = rf"""
start: "strict"i? ("digraph"i | "graph"i) NAME? body ";"*
body: "{{" _statement* "}}"
_statement: attribute | defaults | chain | "," | ";"
defaults: (GRAPH | NODE | EDGE) attributes
chain: _end (CONNECTOR _end)* attributes?
_end: nodes | subgraph
subgraph: ("subgraph"i NAME?)? body
nodes: node ("," node)*
node: NAME (":" NAME)*
attributes: ("[" (attribute | "," | ";")* "]")+
attribute: NAME "=" NAME
GRAPH: "graph"i
NODE: "node"i
EDGE: "edge"i
CONNECTOR: "->" | "--"
NAME: /{_STRING}(?:\s*+\+\s*+{_STRING})*+|{_HTML}|-?[\w.\x80-\U0010ffff]++/
%ignore /(?:\s++|{_COMMENT})++/
"""
_NAME_TERMINALS = ("NAME", "NODE", "EDGE", "GRAPH", "SUBGRAPH")
_TERMINALS = {"CONNECTOR": "an arrow"} | dict.fromkeys(_NAME_TERMINALS, "a name")
_FALSE = ("no", "false", "0")
_TETRAD_MARKS = {"none", "normal", "odot"}


class _DotImporter(GraphImporter):
    def __init__(self) -> None:
        super().__init__("DOT")
        self.subgraphs: dict[str, dict[Variable, None]] = {}  # the nodes of each, by its name


@functools.cache
def _build_parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def read(text: str) -> Importer:
    skipped = rf'\[(?:{_STRING}?|[^\]"])*+|{_COMMENT}'
    check_braced(text, skipped, rf"{_STRING}?|[\w.]++")
    *names, body = parse(_build_parser(), text, _TERMINALS).children
    importer = _DotImporter()
    importer.title = _expand_escapes("".join(map(_unquote, names)))
    _read_body(importer, body, {"graph": {}, "node": {}, "edge": {}})
    settings = _read_attributes(child for child in body.children if child.data == "attribute")
    importer.description = _expand_escapes(settings.get("tooltip", ""))
    return importer.link_nodes()


def _unquote(token: str) -> str:
    if not token.startswith('"'):
        return str(token)
    parts = (part[1:-1] for part in re.findall(_STRING, token))
    return "".join(parts).replace("\\\n", "").replace('\\"', '"')


def _expand_escapes(label: str, node_name: str = "\\N") -> str:
    escapes = {"N": node_name, "n": "\n", "l": "\n", "r": "\n", "\\": "\\"}
    text = re.sub(r"\\(.)", lambda match: escapes.get(match[1], match[0]), label)
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)


def _strip_tags(markup: str) -> str:
    return re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<br\b[^<>]*>", "\n", markup))


def _read_attributes(pairs: Iterable[Any]) -> Attributes:
    attributes = {}
    for key, value in (pair.children for pair in pairs):
        # An HTML label is reduced to its text, unless it is a table.
        text = _strip_tags(value[1:-1]) if value[0] == "<" else _unquote(value)
        attributes[_unquote(key).lower()] = "" if "<table" in value.lower() else text
    return attributes


def _read_body(
    importer: _DotImporter, body: Any, inherited: dict[str, Attributes]
) -> list[Variable]:
    """Read the statements under the `inherited` default attributes. Return the nodes named."""
    defaults, nodes = dict(inherited), list[Variable]()
    for statement in body.children:
        progress.advance(0.4)
        parts = statement.children
        has_attributes = isinstance(parts[-1], Tree) and parts[-1].data == "attributes"
        attributes = _read_attributes(parts.pop().children) if has_attributes else {}
        if statement.data == "defaults":
            defaults[parts[0].lower()] = defaults[parts[0].lower()] | attributes
        elif statement.data == "chain":
            nodes += _read_chain(importer, parts, attributes, defaults)
    return list(dict.fromkeys(nodes))


def _read_chain(
    importer: _DotImporter,
    parts: list[Any],
    attributes: Attributes,
    defaults: dict[str, Attributes],
) -> list[Variable]:
    connectors = parts[1::2]
    node_attributes = {} if connectors else attributes
    ends = [
        _read_subgraph(importer, part, defaults)
        if part.data == "subgraph"
        else [
            _read_node(importer, node, defaults["node"], node_attributes) for node in part.children
        ]
        for part in parts[::2]
    ]
    edge_attributes = defaults["edge"] | attributes
    if "invis" not in edge_attributes.get("style", ""):  # an invisible edge only guides the layout
        for connector, (left, right) in zip(connectors, itertools.pairwise(ends), strict=True):
            edge = _classify_edge(connector, edge_attributes)
            importer.add_edges(left, edge, right, connector.line or 1)
    return list(itertools.chain(*ends))


def _read_subgraph(
    importer: _DotImporter, subgraph: Any, defaults: dict[str, Attributes]
) -> list[Variable]:
    """Return its nodes, with those of any earlier subgraph of the same name."""
    *names, body = subgraph.children
    nodes = importer.subgraphs.setdefault(_unquote(names[0]), {}) if names else {}
    nodes |= dict.fromkeys(_read_body(importer, body, defaults))
    return list(nodes)


def _read_node(
    importer: _DotImporter, tree: Any, defaults: Attributes, attributes: Attributes
) -> Variable:
    token = tree.children[0]  # the other children are ports
    name = " ".join(_expand_escapes(_unquote(token)).split())
    is_new = name not in importer.variables
    node = importer.ensure_node(name, token.line)
    _describe_node(node, defaults | attributes if is_new else attributes)
    return node


def _classify_edge(connector: str, attributes: Attributes) -> str:
    """Return the edge as it is drawn, such as "->", "<->", "--" or "o->"."""
    default_direction = "forward" if connector == "->" else "none"
    # Tetrad gives both end marks without a direction. Other shapes are only a style.
    has_both_marks = {attributes.get("arrowtail"), attributes.get("arrowhead")} <= _TETRAD_MARKS
    direction = attributes.get("dir", "both" if has_both_marks else default_direction).lower()
    marks = []
    for key, own_direction, arrow in (("arrowtail", "back", "<"), ("arrowhead", "forward", ">")):
        shape = attributes.get(key, "normal") if direction in (own_direction, "both") else "none"
        marks.append({"none": "", "odot": "o"}.get(shape, arrow))
    return "-".join(marks) if any(marks) else "--"


def _describe_node(node: Variable, attributes: Attributes) -> None:
    if "label" in attributes and "record" not in attributes.get("shape", ""):
        node.title = _expand_escapes(attributes["label"], node.identifier)
    if "tooltip" in attributes:
        node.description = _expand_escapes(attributes["tooltip"])
    if position := point(attributes.get("pos", "").rstrip("!")):
        node.position = (position[0], -position[1])  # its y points up
    # DoWhy writes observed="no", or this label. Diagrams, and our export, dash the outline.
    node.latent = (
        node.latent
        or attributes.get("observed", "").lower() in _FALSE
        or attributes.get("label") == "Unobserved Confounders"
        or attributes.get("latent", "no").lower() not in _FALSE
        or "dashed" in attributes.get("style", "")
    )
