"""Tetrad's graph text, which causal-learn also writes."""

import re

from bneditor.errors import FileError
from bneditor.formats.foreign.graph_importer import GraphImporter
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.text import at_line, excerpt
from bneditor.model import limits

_HEADING = re.compile(r"(Graph \w[\w ]*|\w[\w ]* triples\b[^:]*):(.*)", re.IGNORECASE)
_EDGE = re.compile(r"(?<=\s)[<o-]-[>o-](?=\s)")
_DIRECTED_EDGES = {"-->": "->", "<--": "<-"}


def read(text: str) -> Importer:
    importer, section, has_edge_section = GraphImporter("Tetrad's graph text"), "", False
    for line_number, raw_line in enumerate(text.split("\n"), 1):
        line = raw_line.strip()
        if heading := _HEADING.match(line):
            section, line = heading[1].lower(), heading[2].strip()
            if section == "graph nodes" and importer.variables:
                raise at_line(line_number, "a second graph starts here. A file holds one.")
            has_edge_section = has_edge_section or section == "graph edges"
        if line and section == "graph nodes":
            _read_nodes(importer, line, line_number)
        elif line and section == "graph edges":
            _read_edge(importer, line, line_number)
    if not has_edge_section:
        raise FileError('The file has no "Graph Edges:" section.')
    return importer.link_nodes()


def _read_nodes(importer: GraphImporter, line: str, line_number: int) -> None:
    separator = next((mark for mark in ";," if mark in line), None)  # None splits at spaces
    for text in filter(None, map(str.strip, line.split(separator))):
        name = _strip_parentheses(text)
        importer.ensure_node(name, line_number).latent = name != text


def _strip_parentheses(text: str) -> str:
    """Return the name in `text`, which is in parentheses for a latent node."""
    return text[1:-1] if text.startswith("(") and text.endswith(")") else text


def _read_edge(importer: GraphImporter, line: str, line_number: int) -> None:
    if (edge := _EDGE.search(line)) is None:
        raise at_line(line_number, f"expected an edge such as 1. A --> B, not {excerpt(line, 0)}.")
    left = re.sub(r"^\d+\.\s+", "", line[: edge.start()]).strip()
    # The name may hold spaces, and properties and bootstrap frequencies may follow it.
    remainder = line[edge.end() :].strip()[: limits.NAME_LENGTH + 2]
    prefixes = [remainder[: word.end()] for word in re.finditer(r"\S+", remainder)]
    declared = [text for text in prefixes if _strip_parentheses(text) in importer.variables]
    right = declared[-1] if declared else prefixes[0]
    first, second = (importer.find(_strip_parentheses(text), line_number) for text in (left, right))
    importer.add_edges([first], _DIRECTED_EDGES.get(edge[0], edge[0]), [second], line_number)
