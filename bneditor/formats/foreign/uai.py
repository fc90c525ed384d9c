"""The format of the UAI inference competitions."""

import functools
import graphlib
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from bneditor.errors import FileError, ModelError, counted
from bneditor.formats.foreign.importer import Importer
from bneditor.formats.foreign.text import at_line, numbers
from bneditor.formats.foreign.variables import Variable
from bneditor.model import limits
from bneditor.model.network import check_size
from bneditor.model.table import Array, check_shape

_MARKOV_REFUSAL = (
    "This UAI file holds a Markov network, whose factors are undirected. Only a Bayesian network "
    "can be opened: save it as BAYES, with one table for each variable."
)
_CONVERSION_NOTE = (
    "The file's factors are not conditional probability tables. They were converted to tables "
    "with the same joint distribution, with extra arrows where that needs them."
)


class _Factor(NamedTuple):
    scope: list[Variable]
    values: Array  # with an axis for each variable of the scope
    line: int


class _Tokens:
    """The words of the file, split a line at a time so that an error can name its line."""

    def __init__(self, text: str) -> None:
        self._lines = iter(text.split("\n"))
        self._words: list[str] = []
        self._offset = 0
        self.line = 0
        self.comment = ""  # of the current line

    def read_words(self, count: int) -> list[str]:
        """Return fewer than `count` only at the end of the file."""
        words: list[str] = []
        while len(words) < count:
            if self._offset >= len(self._words):
                if (line := next(self._lines, None)) is None:
                    break
                content, _, comment = line.partition("#")
                self._words, self._offset, self.comment = content.split(), 0, comment.strip()
                self.line += 1
            start, self._offset = self._offset, self._offset + count - len(words)
            words += self._words[start : self._offset]
        return words

    def read_integer(self, meaning: str, minimum: int = 0, maximum: int = 10**15) -> int:
        word = "".join(self.read_words(1))
        if not re.fullmatch("[0-9]{1,15}", word) or not minimum <= int(word) <= maximum:
            actual = repr(word[:24]) if word else "the end of the file"
            raise at_line(self.line, f"expected {meaning}, but found {actual}.")
        return int(word)


def read(text: str) -> Importer:
    tokens, importer = _Tokens(text), Importer()
    is_markov = "".join(tokens.read_words(1)).upper() == "MARKOV"
    variable_count = tokens.read_integer("the number of variables", 1)
    check_size(variable_count, 0)
    for index in range(variable_count):
        state_count = tokens.read_integer("a number of states", 1)
        if state_count > limits.STATES:
            cause = f"v{index} has {state_count:,} states; the limit is {limits.STATES:,}."
            raise at_line(tokens.line, cause)
        importer.declare(Variable(f"v{index}", tokens.line, _name_states(state_count)))
    variables = list(importer.variables.values())
    if tokens.read_integer("the number of tables") != variable_count:
        cause = f"expected one table for each of the {counted(variable_count, 'variable')}."
        raise FileError(_MARKOV_REFUSAL) if is_markov else at_line(tokens.line, cause)
    scopes, comments = [], []
    for _ in variables:
        scopes.append(_read_scope(tokens, variables))
        comments.append(tokens.comment)
    # aGrUM names each variable in a comment after its scope, and has the first parent fastest.
    is_agrum = all(comments) and not is_markov and bool(re.search(r"\d   # ", text))
    check_size(0, sum(math.prod(len(member.states) for member in scope) for scope in scopes))
    # Some tools label a Bayesian network MARKOV, and keep one factor for each family.
    order = _sort_families(scopes) if is_markov else []
    factors = [_read_factor(tokens, scope) for scope in scopes]
    if tokens.read_words(1):
        raise at_line(tokens.line, "text follows the last table.")
    if is_markov:
        factors = _normalise_factors(importer, factors, order)
    for (scope, values, line), comment in zip(factors, comments, strict=True):
        *parents, child = scope
        child.title = comment if is_agrum else ""
        if is_agrum and parents[1:]:
            importer.remark("Read with the first parent fastest, as pyAgrum writes UAI: {}.", child)
        parent_names = [parent.identifier for parent in parents]
        read_rows = functools.partial(Variable.rows, values=values.ravel(), first_fastest=is_agrum)
        importer.define(child.identifier, parent_names, line, read_rows)
    importer.require_tables("table")
    return importer


@functools.lru_cache(maxsize=64)
def _name_states(count: int) -> list[str]:
    return [f"s{index}" for index in range(count)]


def _read_scope(tokens: _Tokens, variables: Sequence[Variable]) -> list[Variable]:
    """The last variable is the child."""
    size = tokens.read_integer("the number of a table's variables", 1, len(variables))
    meaning = f"a variable's index from 0 to {len(variables) - 1}"
    scope = [variables[tokens.read_integer(meaning, 0, len(variables) - 1)] for _ in range(size)]
    if len(set(scope)) < size:
        raise at_line(tokens.line, "a table lists the same variable twice.")
    check_shape(scope[-1].identifier, [len(member.states) for member in scope])
    return scope


def _read_factor(tokens: _Tokens, scope: list[Variable]) -> _Factor:
    count = math.prod(shape := [len(member.states) for member in scope])
    tokens.read_integer(
        f'{count:,}, the size of the table of "{scope[-1].identifier}"', count, count
    )
    line = tokens.line
    try:
        values = numbers(" ".join(tokens.read_words(count)), count)
    except ModelError as error:
        raise at_line(line, f'Node "{scope[-1].identifier}": {error}') from None
    return _Factor(scope, values.reshape(shape), line)


def _sort_families(scopes: Sequence[Sequence[Variable]]) -> list[Variable]:
    """Return a topological order if the scopes are the families of a DAG, and else refuse."""
    parents = {scope[-1]: scope[:-1] for scope in scopes}
    with suppress(graphlib.CycleError):
        if len(parents) == len(scopes):
            return list(graphlib.TopologicalSorter(parents).static_order())
    raise FileError(_MARKOV_REFUSAL)


def _normalise_factors(
    importer: Importer, factors: Sequence[_Factor], order: Sequence[Variable]
) -> list[_Factor]:
    """Return CPTs whose joint distribution is the normalised product of `factors`.

    This is bucket elimination (Dechter 1999) from the leaves up: each table's row sums are
    multiplied into the table of the last parent that they depend on, which may gain parents.
    """
    rank = {variable: index for index, variable in enumerate(order)}
    by_child = {factor.scope[-1]: factor for factor in factors}
    for child in reversed(order):
        scope, values, line = by_child[child]
        if not (np.isfinite(values).all() and values.min() >= 0 and values.any()):
            raise at_line(line, "a factor must be finite, not negative and not all 0.")
        values = values / values.max()
        sums = values.sum(axis=-1, keepdims=True)
        rows = np.divide(values, sums, np.full_like(values, 1 / values.shape[-1]), where=sums > 0)
        by_child[child] = _Factor(scope, rows, line)
        # Sums that differ only by the rounding of a table's numbers count as constant.
        axes = [
            axis
            for axis in range(len(scope))
            if not np.allclose(sums, sums.take([0], axis), 1e-6, 0)
        ]
        if axes:
            index = tuple(slice(None) if axis in axes else 0 for axis in range(len(scope)))
            message = _Factor([scope[axis] for axis in axes], sums[index], line)
            target = max(message.scope, key=rank.__getitem__)
            by_child[target] = _multiply_factors(by_child[target], message)
            importer.remark(_CONVERSION_NOTE)
    return list(by_child.values())


def _multiply_factors(family: _Factor, message: _Factor) -> _Factor:
    """The child of `family` stays last in the product's scope."""
    scope = [member for member in message.scope if member not in family.scope] + family.scope
    check_shape(scope[-1].identifier, [len(member.states) for member in scope])
    family_axes, message_axes = ([*map(scope.index, factor.scope)] for factor in (family, message))
    product = np.einsum(
        family.values, family_axes, message.values, message_axes, [*range(len(scope))]
    )
    return _Factor(scope, product, family.line)
