"""BIF, as bnlearn, JavaBayes, pgmpy and aGrUM write it."""

import itertools
import re
from functools import partial

from bneditor.errors import FileError, ModelError, counted
from bneditor.formats.foreign import properties
from bneditor.formats.foreign.exporter import WHOLE_NETWORK, Export, number_list, word
from bneditor.formats.foreign.flat import STRING, Block, bare, blocks, listed
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.keyed import Entry, Key, KeyedTable
from bneditor.formats.foreign.text import at_line
from bneditor.formats.foreign.variables import Rule, Variable
from bneditor.model.snapshot import Model

_PROPERTY = rf'property\b((?:{STRING}|"[^";{{}}]*+"|[^;\n])*+);?'
_STATES = (
    rf'type\s+discrete\s*+(?:\[\s*(\d{{1,9}})\s*\])?\s*+\{{((?:[^{{}}";]++|{STRING})*+)\}}\s*+;?'
)
_DECLARATION = re.compile(rf"\s*+(?:{_PROPERTY}|({_STATES})|(\S.*))", re.IGNORECASE)
_LABEL = rf'\((?:[^";()]++|{STRING})*+\)|\([^;\n]*\)'  # a bare state may hold brackets
_ENTRY = re.compile(
    rf"\s*+(?:({_LABEL}|table\b|default\b)([^;()]*+);|{_PROPERTY}|(\S.*))", re.IGNORECASE
)
_KEYWORDS = ("network", "variable", "probability")
_RESERVED = {*_KEYWORDS, "property", "type", "discrete", "table", "default"}


def read(text: str) -> Importer:
    importer, tables = Importer(), []
    for block in blocks(text, _KEYWORDS):
        if block.keyword == "probability":
            tables.append(block)
            continue
        parts = _DECLARATION.findall(block.body)
        for at in (at for at, part in enumerate(parts) if part[-1]):
            raise block.stray(_DECLARATION, at, '"type discrete" or "property"')
        texts, name = [part[0] for part in parts if part[0]], bare(block.head)
        if block.keyword == "network":
            if importer.variables and importer.title:
                raise at_line(block.line, "a second network starts here. A file holds one.")
            importer.title = "" if name == "unknown" else name
            properties.describe_network(importer, texts)
            continue
        types = [listed(states, int(count or 0)) for _, whole, count, states, _ in parts if whole]
        if len(types) != 1 or not types[0]:
            raise at_line(block.line, f'"{name}" needs one list of states.')
        variable = importer.declare(Variable(name, block.line, types[0]))
        if texts:
            properties.describe(importer, variable, texts)
    if not importer.variables:
        raise FileError("The file declares no variable.")

    for block in tables:
        name, *parents = _family(importer, block)
        importer.define(name, parents, block.line, partial(_rule, importer, block))
    importer.require_tables("probability block")
    return importer


def _family(importer: Importer, block: Block) -> list[str]:
    """pgmpy leaves spaces in bare names."""
    family, spaced = block.family, list(map(bare, re.split("[|,]", block.head.strip()[1:-1])))
    return spaced if all(name in importer.variables for name in spaced) else family


def _rule(importer: Importer, block: Block, variable: Variable) -> Rule:
    parts, entries, places, function = _ENTRY.findall(block.body), list[Entry](), [], ""
    indexes = [{state: at for at, state in enumerate(p.states)} for p in variable.parents]
    for at, (head, values, text, stray) in enumerate(parts):
        if stray:
            raise block.stray(_ENTRY, at, 'a row such as (yes, no) 0.2, 0.8 with its ";"')
        if not head:
            function = text if text.lower().split()[:1] == ["function"] else function
            continue
        places.append(at)
        if head[0] != "(":
            entries.append((Key[head.upper()], values))
            continue
        key = tuple(map(dict.get, indexes, names := head[1:-1].split(", "), strict=False))
        if None in key or len(names) != len(indexes):
            try:
                key = _key(variable, indexes, head)
            except ModelError as error:
                line = block.line_of(_ENTRY, at)
                raise at_line(line, f'Node "{variable.identifier}": {error}') from None
        entries.append((key, values))  # type: ignore[arg-type]  # no index is None
    table = KeyedTable(variable, entries, lambda at: block.line_of(_ENTRY, places[at]))
    if function.lower().split()[1:] == ["max"]:
        return table.causes(importer)
    if function:
        importer.remark("A function other than max was ignored, and the rows used: {}.", variable)
    return table.rows()


def _key(variable: Variable, indexes: list[dict[str, int]], label: str) -> tuple[int, ...]:
    names = listed(label[1:-1], count := len(variable.parents))
    if len(names) != count:
        raise ModelError(
            f"the row {label[:80]} must name a state for its {counted(count, 'parent')}."
        )
    pairs = zip(variable.parents, indexes, names, strict=True)
    return tuple(known[name] if name in known else p.state(name) for p, known, name in pairs)


def _state_word(name: str) -> str:
    return name if re.fullmatch("0|[1-9][0-9]{0,8}", name) else word(name, _RESERVED)


def write(model: Model) -> tuple[str, list[str]]:
    export = Export(model, "BIF", partial(word, reserved=_RESERVED), _state_word, str.lower)
    export.leave_out(*WHOLE_NETWORK)
    export.drop_continuous()
    export.tell_of_renaming()

    def block(head: str, lines: list[str], texts: dict[str, str]) -> str:
        values = {key: text if key == "position" else f'"{text}"' for key, text in texts.items()}
        body = [*lines, *(f"property {key} = {value}" for key, value in values.items())]
        return f"{head} {{\n" + "".join(f"  {line};\n" for line in body) + "}\n"

    name = word(re.sub("|".join(_KEYWORDS), "", model.title) or "unknown", _RESERVED)
    parts = [block(f"network {name}", [], properties.of_network(export, name))]
    for node in export.nodes:
        states = f"type discrete [ {len(node.states)} ] {{ {', '.join(export.states[node.id])} }}"
        parts.append(
            block(f"variable {export.ids[node.id]}", [states], properties.of_node(export, node))
        )
    for node in export.nodes:
        given = " | " * bool(node.parents) + ", ".join(export.ids[p] for p in node.parents)
        labels = itertools.product(*(export.states[parent] for parent in node.parents))
        lines = [
            (f"({', '.join(label)}) " if label else "table ") + number_list(row, ", ")
            for row, label in zip(export.rows(node).tolist(), labels, strict=True)
        ]
        parts.append(block(f"probability ( {export.ids[node.id]}{given} )", lines, {}))
    return "".join(parts), export.notes
