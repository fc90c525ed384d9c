"""Expressions that are linear in the parents with normal noise. They are parsed, never run."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lark import Lark, LarkError, Token, Tree

from bneditor import progress
from bneditor.errors import ModelError, TooLargeError
from bneditor.formats.foreign.variables import Equation, UnmodelledError, Variable
from bneditor.model import limits

_GRAMMAR = r"""
?start: test | test "?" start ":" start -> choice
?test: sum | sum ("==" | "=") sum -> equal
?sum: product | product (SIGN product)+
?product: factor | factor (TIMES factor)+
?factor: NUMBER | NAME | STRING | "(" start ")" | SIGN factor -> signed
    | NAME "(" start ("," start)* ")" -> call
SIGN: /[-+]/
TIMES: /[*\/]/
NUMBER: /(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/
NAME: /[^\W\d](?:\w|[^\s\x00-\x7f])*/
STRING: /"[^"]*"/
%ignore /\s+/
"""
_GENERAL = "an equation that is not linear with normal noise"
type Expression = Tree[Token] | Token


class Linear(NamedTuple):
    constant: float
    weights: dict[str, float]
    variance: float = 0

    def times(self, factor: float) -> Linear:
        weights = {name: weight * factor for name, weight in self.weights.items()}
        return Linear(self.constant * factor, weights, self.variance * factor * factor)

    @property
    def number(self) -> float:
        if self.weights or self.variance:
            raise UnmodelledError(_GENERAL)
        return self.constant


class _State(NamedTuple):
    parent: Variable
    chosen: int


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def parse(text: str) -> Expression:
    try:
        return _parser().parse(text)
    except LarkError:
        raise UnmodelledError(_GENERAL) from None


def combinations(variable: Variable) -> Iterator[Evaluator]:
    """One for each combination of the discrete parents, the last fastest."""
    switches = [parent for parent in variable.parents if parent.states]
    if math.prod(len(parent.states) for parent in switches) > limits.EQUATIONS:
        raise TooLargeError(
            f'"{variable.identifier}" would have over {limits.EQUATIONS:,} equations.'
        )
    inputs = {p.identifier: Linear(0, {p.identifier: 1}) for p in variable.parents if not p.states}
    for states in itertools.product(*(range(len(parent.states)) for parent in switches)):
        progress.advance(0.4)
        known = {p.identifier: _State(p, at) for p, at in zip(switches, states, strict=True)}
        yield Evaluator({**inputs, **known})


class Evaluator:
    def __init__(self, known: Mapping[str, Linear | _State]) -> None:
        self._known = known

    def equation(self, expression: Expression, variance: float = 0) -> Equation:
        try:
            found = self._linear(expression)
        except RecursionError:
            raise ModelError("its equation is nested too deeply.") from None
        return Equation(found.constant, found.weights, math.sqrt(found.variance + variance))

    def _linear(self, expression: Expression) -> Linear:
        if isinstance(expression, Token):
            if expression.type == "NUMBER":
                return Linear(float(expression), {})
            if isinstance(found := self._known.get(expression), Linear):
                return found
            unknown = found is None and expression.type == "NAME"
            raise UnmodelledError(
                "an equation with a name that is not a parent" if unknown else _GENERAL
            )
        parts = expression.children
        match expression.data:
            case "signed":
                return self._sum(parts)
            case "sum":
                return self._sum(["+", *parts])
            case "product":
                return self._product(parts)
            case "choice":
                return self._call("if", parts)
            case "call":
                return self._call(str(parts[0]).lower(), parts[1:])
        return Linear(float(self._equal(*parts)), {})

    def _sum(self, parts: Sequence[Expression | str]) -> Linear:
        constant, weights, variance = 0.0, dict[str, float](), 0.0
        for sign, part in zip(parts[::2], parts[1::2], strict=True):
            assert isinstance(part, Tree | Token)
            term = self._linear(part).times(-1 if sign == "-" else 1)
            constant, variance = constant + term.constant, variance + term.variance
            for name, weight in term.weights.items():
                weights[name] = weights.get(name, 0) + weight
        return Linear(constant, weights, variance)

    def _product(self, parts: Sequence[Expression]) -> Linear:
        found = self._linear(parts[0])
        for operator, factor in zip(parts[1::2], map(self._linear, parts[2::2]), strict=True):
            if operator == "/":
                if not factor.number:
                    raise ModelError("its equation divides by zero.")
                found = found.times(1 / factor.number)
            elif factor.weights or factor.variance:
                found = factor.times(found.number)
            else:
                found = found.times(factor.number)
        return found

    def _state(self, expression: Expression) -> _State:
        found = self._known.get(expression) if isinstance(expression, Token) else None
        if not isinstance(found, _State):
            raise UnmodelledError(_GENERAL)
        return found

    def _equal(self, left: Expression, right: Expression) -> bool:
        parent, chosen = self._state(left)
        if not (isinstance(right, Token) and right.type == "STRING"):
            raise UnmodelledError(_GENERAL)
        return parent.state(right[1:-1]) == chosen

    def _call(self, function: str, arguments: Sequence[Expression]) -> Linear:
        first, *rest = arguments
        if function == "normal" and len(rest) == 1:
            mean, sd = self._linear(first), self._linear(rest[0]).number
            if sd < 0:
                raise ModelError("a standard deviation cannot be negative.")
            return mean._replace(variance=mean.variance + sd * sd)
        if function == "if" and len(rest) == 2:
            return self._linear(rest[not self._linear(first).number])
        if function == "choose" and len(rest) == len((state := self._state(first)).parent.states):
            return self._linear(rest[state.chosen])
        if function == "switch":
            cases = zip(rest[::2], rest[1::2], strict=False)
            chosen = [value for case, value in cases if self._equal(first, case)]
            default = rest[-1:] if len(rest) % 2 else []
            if values := chosen + default:
                return self._linear(values[0])
        raise UnmodelledError(_GENERAL)


def terms(row: Sequence[float], names: Sequence[str]) -> list[str]:
    """The weighted parents of an equation's row, each with its sign."""
    pairs = zip(row[1:-1], names, strict=True)
    return [f"{'-' if weight < 0 else '+'} {abs(weight)!r} * {name}" for weight, name in pairs]
