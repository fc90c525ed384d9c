"""DNE, Netica's text format."""

import re
from functools import partial

import numpy as np

from bneditor.errors import FileError, ModelError
from bneditor.formats.foreign.importer import Caption, Importer
from bneditor.formats.foreign.nested import STRING, Block, read_blocks, unquoted
from bneditor.formats.foreign.text import SLASH_COMMENTS, at_line, numbers, point
from bneditor.formats.foreign.variables import (
    Choices,
    Role,
    Rows,
    Rule,
    UnmodelledError,
    Variable,
    generate_state_names,
    interval_names,
)
from bneditor.model.diagram import Point
from bneditor.model.evidence import Finding, Likelihood, Observation

_ROLES = {
    "NATURE": Role.CHANCE,
    "DISCONNECTED": Role.CHANCE,
    "DECISION": Role.DECISION,
    "UTILITY": Role.UTILITY,
}
_MISSING = re.compile(r"@imposs|@undef|\*")
_INNERMOST = re.compile(r"\([^()]*+\)")
_SLOT = re.compile(rf'\s*+({STRING}|[^\s,()"]*+)\s*+[,)]')  # a list may have empty ones


def read(text: str) -> Importer:
    networks = [b for b in read_blocks(text, SLASH_COMMENTS) if b.keyword == "bnet"]
    if len(networks) != 1:
        raise FileError(f"The file must hold one bnet, not {len(networks)}.")
    [network] = networks
    importer = Importer(network.text("title") or network.words[-1], network.text("comment"))
    importer.author = network.text("author")
    nodes = _nodes(network)
    constants = {block.words[1] for block in nodes if _kind(block) == "CONSTANT"}
    for block in nodes:
        try:
            _declare(importer, block)
        except ModelError as error:
            raise at_line(block.line, f'Node "{block.words[1]}": {error}') from None
    for block in nodes:
        if block.words[1] in importer.variables:
            parents = block.items("parents")
            if constants.intersection(parents):
                importer.variables[block.words[1]].unmodelled = "a constant as a parent"
            known = [parent for parent in parents if parent not in constants]
            importer.define(block.words[1], known, block.line, partial(_rule, importer, block))
    return importer


def _nodes(network: Block) -> list[Block]:
    """Each with what it inherits from the classes that the network defines."""
    classes: dict[str, dict[str, str]] = {}
    nodes = []
    for block in network.blocks:
        if block.keyword in ("define", "node", "param"):
            inherited: dict[str, str] = {}
            for name in re.findall(r"\w+", block.head):
                if name not in classes:
                    raise at_line(block.line, f'the class "{name}" is not defined.')
                inherited |= classes[name]
            if block.keyword == "define":
                classes[block.words[-1]] = inherited | block.values
            elif len(block.words) == 2:
                nodes.append(block._replace(values=inherited | block.values))
            else:
                raise at_line(block.line, "a node needs one name.")
        elif block.values.keys() & {"states", "parents", "probs", "functable"}:
            raise at_line(block.line, f"expected a node, but found {' '.join(block.words)[:40]!r}.")
    return nodes


def _kind(block: Block) -> str:
    return block.text("kind").upper() or "NATURE"


def _centre(block: Block) -> Point | None:
    visuals = [each for each in block.blocks if each.keyword == "visual"]
    return point(visuals[0].values.get("center", "")) if visuals else None


def _declare(importer: Importer, block: Block) -> None:
    name, title, kind = block.words[1], block.text("title"), _kind(block)
    if kind == "CONSTANT":
        text = (title or name) + f" = {block.text('value')}" * ("value" in block.values)
        importer.captions.append(Caption(text, _centre(block) or (0, 0)))
        importer.remark("Constants became notes on the canvas.")
        return
    if any(delay.strip("0.") for delay in block.items("delays")):
        raise ModelError(
            "it has a time delay, and time slices are not modelled. Expand it in Netica."
        )
    variable = Variable(
        name, block.line, _states(block), title, block.text("comment"), _centre(block)
    )
    variable.role = _ROLES.get(kind, Role.CHANCE)
    variable.state_titles = list(map(unquoted, _SLOT.findall(block.values.get("statetitles", ""))))
    variable.set_levels(block.items("levels"))
    if "states" in block.values:
        variable.describe("Levels", block.items("levels"))
    variable.describe("States", block.items("statecomments"))
    if kind not in _ROLES:
        variable.unmodelled = f"the kind {kind[:40]}"
    elif not variable.states and variable.role is not Role.UTILITY:
        if block.text("discrete").upper() != "FALSE":
            raise ModelError("it has no states.")
        variable.unmodelled = "a continuous range without levels"
    elif variable.states:
        variable.finding = _finding(block, variable)
    importer.declare(variable)


def _states(block: Block) -> list[str]:
    levels = block.items("levels")
    if states := block.items("states"):
        return states
    if levels:
        return interval_names(levels) if block.text("discrete").upper() == "FALSE" else levels
    count = block.text("numstates")
    title_count = len(_SLOT.findall(block.values.get("statetitles", "")))
    return generate_state_names(count if count.isdecimal() else str(title_count))


def _state(variable: Variable, given: str) -> int:
    """By name, as #index, or by a value among its levels."""
    if re.fullmatch(r"#\d{1,9}", given) and int(given[1:]) < len(variable.states):
        return int(given[1:])
    if variable.intervals and given not in variable.states and re.match(r"[-+.\d]|INF", given):
        # An infinite value belongs to the unbounded interval, which is open at that end.
        return variable.locate_value(np.nan_to_num(numbers(given, 1), nan=np.nan).item())
    return variable.state(given)


def _finding(block: Block, variable: Variable) -> Finding | None:
    if given := block.text("evidence") or block.text("value"):
        return Observation(_state(variable, given))
    if "likelihood" not in block.values:
        return None
    weights = numbers(block.text("likelihood"), len(variable.states))
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ModelError("its likelihood must be finite, not negative and not all 0.")
    return Likelihood(tuple(weights.tolist()))


def _rule(importer: Importer, block: Block, variable: Variable) -> Rule | None:
    tabled = block.values.keys() & {"probs", "functable"}
    if block.text("equation"):
        if not tabled:
            raise UnmodelledError("an equation that was never turned into a table")
        importer.remark(
            "Equations were left out, and the tables made from them used: {}.", variable
        )
    if not tabled:
        return None
    rule: Rows | Choices
    if "probs" not in tabled:
        variable.check_choices(given := block.items("functable"))
        states = {g: None if _MISSING.fullmatch(g) else _state(variable, g) for g in set(given)}
        unset, rule = None in states.values(), Choices([states[each] for each in given])
    else:
        width = len(variable.states)
        rule = _rows(block.values["probs"], variable.cells // width, width)
        unset = bool(rule.unset is not None and rule.unset.any())
    if unset:
        importer.remark(
            "Rows that are marked as impossible or undefined are not set: {}.", variable
        )
    return rule


def _rows(nested: str, count: int, width: int) -> Rows:
    text = nested.replace("(", " ").replace(")", " ")
    words, given = text.replace(",", " ").split(), width
    # Old files omit each row's last number, and have every row in brackets of its own.
    if len(words) == count * (width - 1) and len(_INNERMOST.findall(nested)) == count:
        given -= 1
    values = numbers(_MISSING.sub("0", text), count * given).reshape(count, given)
    missing = np.array([word[0] in "@*" for word in words], bool).reshape(count, given)
    if given < width:
        values = np.column_stack([values, np.maximum(1 - values.sum(axis=1), 0).round(12)])
    return Rows(values, np.asarray(missing.any(axis=1)))
