"""DSC, Microsoft's format, as bnlearn and Netica write it."""

import math
import re
from functools import partial

from bneditor.errors import FileError, ModelError
from bneditor.formats.foreign.flat import STRING, Block, bare, blocks, listed
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.keyed import Entry, Key, KeyedTable
from bneditor.formats.foreign.text import at_line, point
from bneditor.formats.foreign.variables import Rule, UnmodelledError, Variable

_HEAD = re.compile(
    rf"^[^\S\n]*belief\s+network\b\s*+({STRING}|\w++)(\s*\{{)?", re.IGNORECASE | re.M
)
_ATTRIBUTE = re.compile(rf'\s*+(?:(\w++)\s*+(?:[:=]|is\b)((?:[^;"]++|{STRING})*+)(?:;|\Z)|(\S.*))')
_STATES = re.compile(r"\s*discrete\s*(?:\[\s*(\d{1,9})\s*\])?[^{]*\{(.*)\}\s*", re.DOTALL | re.I)
_ENTRY = re.compile(
    r"\s*+(?:(?:(\([\d,\s]*+\)|default|function)\s*+[:=]|(?=[-+.\d]))([^;():]*+);|(\S.*))", re.I
)


def read(text: str) -> Importer:
    # Its first line is made a block like the others.
    text = _HEAD.sub(lambda head: f"network {head[1]}{head[2] or '{}'}", text, 1)
    importer, tables = Importer(), []
    for block in blocks(text, ("network", "node", "probability", "properties")):
        if block.keyword == "network":
            importer.title = "" if bare(block.head) == "unknown" else bare(block.head)
        elif block.keyword == "node":
            importer.declare(_variable(block))
        elif block.keyword == "probability":
            tables.append(block)
    if not importer.variables:
        raise FileError("The file declares no node.")
    for block in tables:
        name, *parents = block.family
        importer.define(name, parents, block.line, partial(_rule, importer, block))
    importer.require_tables("probability block")
    return importer


def _variable(block: Block) -> Variable:
    found, name = {}, bare(block.head)
    for at, (key, value, stray) in enumerate(_ATTRIBUTE.findall(block.body)):
        if stray:
            raise block.stray(_ATTRIBUTE, at, "an attribute such as type : discrete")
        found[key.lower()] = value
    match = _STATES.fullmatch(found.get("type", ""))
    if not match or not (states := listed(match[2], int(match[1] or 0))):
        raise at_line(block.line, f'"{name}" needs a discrete type with a list of states.')
    title, position = bare(found.get("name", "")), point(found.get("position", ""))
    return Variable(name, block.line, states, title, bare(found.get("description", "")), position)


def _rule(importer: Importer, block: Block, variable: Variable) -> Rule:
    entries, places, function = list[Entry](), [], ""
    sizes = [len(parent.states) for parent in variable.parents]
    for at, (head, values, stray) in enumerate(_ENTRY.findall(block.body)):
        if stray:
            raise block.stray(_ENTRY, at, 'a row such as (0, 1) : 0.2, 0.8 with its ";"')
        if head.lower() == "function":
            function = values.strip().lower()
            continue
        places.append(at)
        key = tuple(int(index[:12]) for index in re.findall(r"\d+", head))
        if head.lower() != "default" and (
            len(key) != len(sizes) or any(map(int.__ge__, key, sizes, strict=False))
        ):
            cause = f"the row {head[:80] or 'here'} needs a state's number for each parent, from 0."
            raise at_line(block.line_of(_ENTRY, at), f'Node "{variable.identifier}": {cause}')
        entries.append((Key.DEFAULT if head.lower() == "default" else key, values))
    if len(entries) == math.prod(sizes) > 1 and all(key == (0,) * len(sizes) for key, _ in entries):
        # One writer heads every row with zeros, so the order of its rows is not known.
        if len({tuple(values.split()) for _, values in entries}) > 1:
            raise ModelError("all of its rows have the index 0, so their order cannot be known.")
        entries = [(Key.DEFAULT, entries[0][1])]
    table = KeyedTable(variable, entries, lambda at: block.line_of(_ENTRY, places[at]))
    if function not in ("", "max"):
        raise UnmodelledError("a function other than max")
    return table.causes(importer) if function else table.rows()
