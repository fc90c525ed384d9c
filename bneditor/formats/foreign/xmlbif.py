"""XMLBIF 0.3 and 0.3a, and the dialect of 1998 before it."""

from functools import partial
from xml.etree import ElementTree

from bneditor.errors import FileError, ModelError, counted
from bneditor.formats.foreign import markup, properties
from bneditor.formats.foreign.exporter import WHOLE_NETWORK, Export, number_list
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.keyed import Entry, Key, KeyedTable
from bneditor.formats.foreign.markup import Element, add
from bneditor.formats.foreign.text import at_line, numbers
from bneditor.formats.foreign.variables import Role, Rule, Variable, generate_state_names
from bneditor.model.snapshot import Model

_ROLES = {"decision": Role.DECISION, "utility": Role.UTILITY}


def read(text: str) -> Importer:
    root = markup.parse(text, "network", "variable")
    network = root if root.tag == "network" else root.one("network")
    # Only the dialect of 1998, with <VALUE> for <OUTCOME>, has a node's own states slowest.
    is_legacy = bool(network.all("variable/value")) and not root.get("version").startswith("0.3")
    importer = Importer(network.one("name").text)
    properties.describe_network(importer, [each.text for each in network.all("property")])
    for element in network.all("variable"):
        states = _read_states(element)
        variable = Variable(_name(element.one("name")), element.line, states)
        if not states:
            raise at_line(element.line, f'"{variable.identifier}" has no outcome.')
        variable.role = _ROLES.get(element.get("type").lower(), Role.CHANCE)
        texts = [each.text for each in element.all("property")]
        properties.describe(importer, importer.declare(variable), texts)
        prose = (text for text in texts if "=" not in text and not text.startswith("observed "))
        variable.description = variable.description or " ".join(prose)
        if observed := _name(element.one("observed")):
            importer.observe(variable, observed if observed in states else f"state{observed}")
    if not importer.variables:
        raise FileError("The file declares no variable.")
    for element in network.children:
        if element.tag in ("definition", "probability"):
            name, parents = _name(element.one("for")), map(_name, element.all("given"))
            importer.define(name, parents, element.line, partial(_rule, element, is_legacy))
    importer.require_tables("definition")
    return importer


def _name(element: Element) -> str:
    return " ".join(element.text.split())


def _read_states(element: Element) -> list[str]:
    if (count := element.one("values").text).isdecimal():  # version 0.3a gives only their number
        return generate_state_names(count)
    return [_name(child) for child in element.children if child.tag in ("outcome", "value")]


def _rule(element: Element, is_legacy: bool, variable: Variable) -> Rule | None:
    parts = [each for each in element.children if each.tag in ("table", "entry", "default")]
    if all(part.tag == "table" and not part.text and not part.children for part in parts):
        return None
    has_node_fastest = element.tag == "definition" or not is_legacy
    if has_node_fastest and [each.tag for each in parts] == ["table"]:
        return variable.rows(numbers(parts[0].text, variable.cells))
    entries = [_entry(each, variable) for each in parts]
    return KeyedTable(variable, entries, lambda at: parts[at].line).rows()


def _entry(element: Element, variable: Variable) -> Entry:
    values = element.one("table").text or element.text
    if element.tag != "entry":
        return Key[element.tag.upper()], values
    if len(names := list(map(_name, element.all("value")))) != len(variable.parents):
        raise ModelError(f"an entry must have {counted(len(variable.parents), 'value')}.")
    return tuple(map(Variable.state, variable.parents, names, strict=False)), values


def _spelling(name: str) -> str:
    return markup.printable(" ".join(name.split()))


def write(model: Model) -> tuple[str, list[str]]:
    export = Export(model, "XMLBIF", _spelling, _spelling)
    export.leave_out(*WHOLE_NETWORK)
    export.drop_continuous()
    root = ElementTree.Element("BIF", VERSION="0.3")
    network = add(root, "NETWORK")
    add(network, "NAME", model.title or "Network")
    for key, text in properties.of_network(export, model.title).items():
        add(network, "PROPERTY", f"{key} = {text}")
    for node in export.nodes:
        element = add(network, "VARIABLE", TYPE="nature")
        add(element, "NAME", export.ids[node.id])
        for state in export.states[node.id]:
            add(element, "OUTCOME", state)
        for key, text in properties.of_node(export, node).items():
            add(element, "PROPERTY", f"{key} = {text}")
    for node in export.nodes:
        element = add(network, "DEFINITION")
        add(element, "FOR", export.ids[node.id])
        for parent in node.parents:
            add(element, "GIVEN", export.ids[parent])
        add(element, "TABLE", number_list(export.rows(node).ravel().tolist()))
    return markup.serialise(root), export.notes
