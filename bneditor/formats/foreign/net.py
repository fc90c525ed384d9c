"""NET, the format of Hugin, SamIam and UnBBayes."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import partial
from urllib.parse import quote, unquote

from anyascii import anyascii

from bneditor.errors import FileError, ModelError, counted
from bneditor.formats.foreign import linear, properties
from bneditor.formats.foreign.exporter import WHOLE_NETWORK, Export, number_list, unique, word
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.nested import Block, read_blocks
from bneditor.formats.foreign.text import at_line, numbers, point
from bneditor.formats.foreign.variables import (
    Equation,
    Equations,
    Role,
    Rows,
    Rule,
    UnmodelledError,
    Variable,
    interval_names,
)
from bneditor.model.network import Node
from bneditor.model.snapshot import Model
from bneditor.model.table import is_normalised

_ROLES = {
    "node": Role.CHANCE,
    "function": Role.CHANCE,
    "decision": Role.DECISION,
    "utility": Role.UTILITY,
}
_RESERVED = {*_ROLES, "net", "class", "potential", "continuous", "discrete", "instance", "temporal"}
_RESERVED |= {"data", "normal", "states", "label", "position", "name", "id", "experience", "fading"}
_RESERVED.add("nan")  # a number to SamIam
_ORIGINAL_PREFIX = "bneditor_"  # of attributes with percent-encoded text
_ASCII_NOTE = (
    "Text was written in ASCII and without double quotes, which not every program reads. The "
    "file keeps the real text too."
)
_HEAD = re.compile(r"\(\s*([^\s|()]+)\s*(?:\|([^|()]*))?\)\s*")
_NORMAL = re.compile(r"normal\s*\(([^(),]*),([^(),]*)\)", re.IGNORECASE)
_FIRST_TWO_ROWS = re.compile(
    r"potential\s*\(\s*(\w+)\s*\|\s*(\w+)\s[^%}]*+%.*\b\2=(\S+).*+[^%}]*+%.*\b\2=(\S+)"
)


def read(text: str) -> Importer:
    top, parts = _contents(read_blocks(text, r"%[^\n]*+"))
    title = _read_text(top, "label") or top.text("name") or "".join(top.words[1:])
    importer = Importer(title, _read_text(top, "hr_desc"), _read_text(top, "author"))
    upward = not any(key.startswith("unbbayes_") for key in top.values)
    for block in parts:
        if block.keyword not in ("potential", "temporal"):
            importer.declare(_variable(block, upward))
    for block in parts:
        if block.keyword == "temporal":
            _declare_clone(importer, block, upward)
    if not importer.variables:
        raise FileError("The file declares no node.")
    # Old versions of aGrUM had the first parent fastest, which shows in their comments.
    commented = _FIRST_TWO_ROWS.findall(text) if top.text("software").startswith("aGrUM") else []
    backwards = {name for name, _, first, second in commented if first != second}
    for block in parts:
        if block.keyword == "potential":
            if not (head := _HEAD.fullmatch(block.head)):
                raise at_line(block.line, "a potential must be for one node, as in (C | A B).")
            rule = partial(_rule, importer, block, head[1] in backwards)
            importer.define(head[1], (head[2] or "").replace(",", " ").split(), block.line, rule)
    importer.require_tables("potential")
    return importer


def _contents(blocks: list[Block]) -> tuple[Block, list[Block]]:
    """The network's own block, and those of its nodes and potentials."""
    tops = [block for block in blocks if block.keyword in ("net", "class")]
    if tops[1:]:
        raise at_line(tops[1].line, "a file of several classes is not modelled. Save one as a net.")
    top = tops[0] if tops else Block([""], "", 1, {}, [])
    return top, [block for block in (*top.blocks, *blocks) if block is not top]


def _variable(block: Block, upward: bool) -> Variable:
    *kinds, name = block.words
    kinds = [kind.lower() for kind in kinds]
    if kinds[:1] == ["instance"]:
        raise at_line(block.line, "instances of other classes are not modelled. Save it as a net.")
    if not kinds or kinds[-1] not in _ROLES or kinds[:-1] not in ([], ["discrete"], ["continuous"]):
        found = " ".join(block.words)[:40]
        raise at_line(block.line, f"expected a node or a potential, but found {found!r}.")
    variable = _described(block, name, upward)
    variable.role = _ROLES[kinds[-1]]
    if kinds[-1] == "function":
        variable.unmodelled = "the kind function"
    elif kinds[0] not in ("continuous", "utility"):
        variable.states = _states(block, name)
        variable.state_titles = _read_original_states(block, variable.states)
        variable.set_levels(block.items("state_values"))
        properties.read_intervals(variable, block.text("state_intervals"))
        if any(block.items("states")):
            variable.describe("Values", block.items("state_values"))
        variable.describe(
            "States", [block.text(f"hr_state_{at}") for at in range(len(variable.states))]
        )
    return variable


def _described(block: Block, name: str, upward: bool) -> Variable:
    at = point(block.values.get("position", ""))
    position = at and (at[0], -at[1] if upward else at[1])
    variable = Variable(
        name, block.line, (), _read_text(block, "label"), _read_text(block, "hr_desc"), position
    )
    variable.latent = block.text("latent") == "true"
    return variable


def _states(block: Block, name: str) -> list[str]:
    states = [" ".join(state.split()) for state in block.items("states")]
    if not states:
        raise at_line(block.line, f'"{name}" has no states.')
    if not any(states):  # their labels may be left empty
        values = block.items("state_values")
        if len(values) == len(states) + 1:
            return interval_names(values)
        states = values if len(values) == len(states) else states
    return [state or str(at) for at, state in enumerate(states)]


def _declare_clone(importer: Importer, block: Block, upward: bool) -> None:
    name, _, master = "".join(block.words[1:]).partition(":")
    clone = _described(block, name, upward)
    clone.states = importer.find(master, block.line).states
    importer.remark(
        "Time slices are not modelled. This is the first, with its clones as plain nodes: {}.",
        importer.declare(clone),
    )


def _rule(importer: Importer, block: Block, backwards: bool, variable: Variable) -> Rule | None:
    data = block.values.get("data")
    if "model_data" in block.values:
        if data is None:
            raise UnmodelledError("a table that is given only by expressions")
        importer.remark(
            "Expressions were left out, and the tables saved with them used: {}.", variable
        )
    if not variable.states:
        return _equations(data, variable)
    if backwards and variable.parents[1:]:
        importer.remark(
            "Read with the first parent fastest, as the file's comments say: {}.", variable
        )
    if data is None:
        return None
    values = numbers(data.replace("(", " ").replace(")", " "), variable.cells)
    rows = variable.rows(values, first_fastest=backwards).values
    # Hugin normalises every row itself.
    is_scalable = ((rows >= 0) & (rows < 1e15)).all(axis=1) & rows.any(axis=1)
    is_scalable[is_scalable] = ~is_normalised(rows[is_scalable]) | (rows[is_scalable] > 1).any(
        axis=1
    )
    if is_scalable.any():
        importer.remark("Rows were scaled to sum to 1, as Hugin does: {}.", variable)
        rows[is_scalable] /= rows[is_scalable].sum(axis=1, keepdims=True)
    return Rows(rows)


def _equations(data: str | None, variable: Variable) -> Equations:
    """Hugin gives each a variance."""
    if data is None:
        raise UnmodelledError("no numbers for a continuous node")
    normals, count = _NORMAL.findall(data), math.prod(len(s) for _, s in variable.headings)
    if len(normals) != count or _NORMAL.sub("", data).strip("() \t\n"):
        raise ModelError(f"expected {counted(count, 'term')} such as normal (2 + 0.5 * A, 1).")
    equations: list[Equation] = []
    for (mean, spread), evaluator in zip(normals, linear.combinations(variable), strict=True):
        if not 0 <= (variance := numbers(spread, 1).item()) < math.inf:
            raise ModelError(f"a variance cannot be {variance:g}.")
        equations.append(evaluator.equation(linear.parse(mean), variance))
    return Equations(equations)


def _to_ascii(text: str) -> str:
    """SamIam rejects most other characters, and pyAgrum rejects an escaped quote."""
    return re.sub(r"[^ -~\n]", " ", anyascii(text)).replace('"', "''")


def _spell_state(state: str) -> str:
    return " ".join(_to_ascii(state).split()) or "x"


def _string(text: str) -> str:
    return '"' + _to_ascii(text).replace("\\", "\\\\").replace("\n", "\\n") + '"'


def _encode_originals(texts: Iterable[str]) -> str:
    encoded = (quote(text, safe=" ", errors="replace") for text in texts)
    return f'"{"|".join(encoded)}"'


def _format_texts(export: Export, texts: dict[str, str]) -> dict[str, str]:
    """Return an attribute for each text, and another with its original if that is not ASCII."""
    attributes = {key: _string(text) for key, text in texts.items()}
    for key, text in texts.items():
        if _to_ascii(text) != text:
            export.remark(_ASCII_NOTE)
            attributes[f"{_ORIGINAL_PREFIX}{key}"] = _encode_originals([text])
    return attributes


def _read_text(block: Block, key: str) -> str:
    """Return the original that our export saved, unless another program has edited the text."""
    original = unquote(block.text(f"{_ORIGINAL_PREFIX}{key}"))
    return original if original and _to_ascii(original) == block.text(key) else block.text(key)


def _read_original_states(block: Block, states: Sequence[str]) -> list[str]:
    originals = [*map(unquote, block.text(f"{_ORIGINAL_PREFIX}states").split("|"))]
    return originals if unique(originals, _spell_state) == list(states) else []


def _block(head: str, values: dict[str, str]) -> str:
    lines = (f"    {key} = {value};\n" for key, value in values.items() if value not in ("", '""'))
    return f"{head}\n{{\n{''.join(lines)}}}\n\n"


def write(model: Model) -> tuple[str, list[str]]:
    export = Export(model, "NET", partial(word, reserved=_RESERVED), _spell_state)
    export.leave_out(*WHOLE_NETWORK)
    about = {"label": model.title, "HR_Desc": model.description, "author": model.author}
    parts = [_block("net", {"node_size": "(120 50)"} | _format_texts(export, about))]
    centres = export.positions()
    left = min((x for x, _ in centres.values()), default=0)
    bottom = max((y for _, y in centres.values()), default=0)
    for node in export.nodes:
        x, y = centres[node.id]
        values = {
            "states": f"({' '.join(map(_string, export.states[node.id]))})" * bool(node.states),
            "position": f"({x - left:.0f} {bottom - y:.0f})",
            **_format_texts(export, {"label": node.name, "HR_Desc": node.description}),
            "state_intervals": _string(properties.format_intervals(node)),
            "latent": '"true"' * node.latent,
        }
        if tuple(export.states[node.id]) != node.states:
            export.remark(_ASCII_NOTE)
            values[f"{_ORIGINAL_PREFIX}states"] = _encode_originals(node.states)
        parts.append(_block(f"{'continuous ' * node.continuous}node {export.ids[node.id]}", values))
    for node in export.nodes:
        # Hugin wants the discrete parents first.
        parents = sorted(node.parents, key=lambda parent: model.network[parent].continuous)
        given = " | " * bool(parents) + " ".join(export.ids[parent] for parent in parents)
        parts.append(
            _block(f"potential ({export.ids[node.id]}{given})", {"data": _data(export, node)})
        )
    return "".join(parts), export.notes


def _data(export: Export, node: Node) -> str:
    network, rows = export.model.network, export.rows(node, compact=node.continuous).tolist()
    inputs = [export.ids[parent] for parent in network.continuous(node.parents)]
    texts = [
        f"normal ({' '.join([repr(row[0]), *linear.terms(row, inputs)])}, {row[-1] ** 2!r})"
        if node.continuous
        else f"({number_list(row)})"
        for row in rows
    ]
    for size in filter(None, reversed(network.sizes(node.parents))):
        groups = (texts[start : start + size] for start in range(0, len(texts), size))
        texts = ["(" + "\n        ".join(group) + ")" for group in groups]
    return texts[0]
