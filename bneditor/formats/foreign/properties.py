"""The free-text properties of BIF and XMLBIF, which carry what the formats have no field for."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from bneditor.errors import ModelError
from bneditor.formats.foreign.exporter import Export
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.text import point
from bneditor.formats.foreign.variables import Variable
from bneditor.model.intervals import parse_interval
from bneditor.model.network import Node

# Other readers look for BIF's keywords and punctuation even inside quotes.
_UNSAFE = re.compile(r'[%";{}|/=\\\x00-\x1f\x7f]|^ | $|v(?=ariable)|p(?=robability)|(?<=net)w')
_OBSERVED = re.compile(r'\s*"?observed[\s=]+(.+)', re.IGNORECASE | re.DOTALL)  # from JavaBayes


def escaped(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", text)


def unescaped(text: str) -> str:
    return re.sub("%([0-7][0-9A-F])", lambda code: chr(int(code[1], 16)), text)


def joined(names: Iterable[str]) -> str:
    return "|".join(map(escaped, names))


def split(text: str) -> list[str]:
    return list(map(unescaped, text.split("|"))) if text else []


def _pairs(texts: Iterable[str]) -> dict[str, str]:
    parts = (text.strip().strip('"').partition("=") for text in texts)
    return {key.strip().lower(): value.strip().strip('"') for key, _, value in parts}


def describe_network(importer: Importer, texts: Iterable[str]) -> None:
    found = _pairs(texts)
    importer.title = unescaped(found.get("title", importer.title))
    importer.author = unescaped(found.get("author", ""))
    importer.description = unescaped(found.get("description") or found.get("detailed", ""))


def read_intervals(variable: Variable, text: str) -> None:
    """Read what `format_intervals` wrote, unless the states have changed since."""
    if len(parts := split(text)) == len(variable.states) > 0:
        with suppress(ModelError):
            variable.intervals = [parse_interval(part) for part in parts]


def format_intervals(node: Node) -> str:
    """Return the intervals that the node declares, if it has one for every state."""
    if len(node.intervals) < len(node.states):
        return ""
    return joined(str(interval) for _, interval in node.intervals)


def describe(importer: Importer, variable: Variable, texts: Sequence[str]) -> None:
    found = _pairs(texts)
    read_intervals(variable, found.get("intervals", ""))
    for text in texts:
        if match := _OBSERVED.fullmatch(text):
            importer.observe(variable, match[1].strip(' \t\n"'))
    variable.position = point(found["position"]) if "position" in found else None
    variable.title = unescaped(found.get("title", ""))
    variable.state_titles = split(found.get("states", ""))
    variable.latent = found.get("latent") == "true"
    if (description := unescaped(found.get("description", ""))) != variable.identifier:
        variable.description = description


def of_network(export: Export, name: str) -> dict[str, str]:
    model = export.model
    found = {"title": model.title * (model.title != name), "author": model.author}
    found["description"] = model.description
    return {key: escaped(text) for key, text in found.items() if text}


def of_node(export: Export, node: Node) -> dict[str, str]:
    position, states = export.model.diagram.positions.get(node.id), export.states[node.id]
    found = {
        "position": f"({position[0]:.0f}, {position[1]:.0f})" if position else "",
        "title": escaped(node.name) * (node.name != export.ids[node.id]),
        "states": joined(node.states) * (tuple(states) != node.states),
        "intervals": format_intervals(node),
        "description": escaped(node.description),
        "latent": "true" * node.latent,
    }
    return {key: text for key, text in found.items() if text}
