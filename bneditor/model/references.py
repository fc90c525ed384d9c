"""References in a caption, such as {P(Rain=yes | Grass=wet)}, which stand for computed figures.

They name nodes as the author does. Braces round anything else are ordinary text.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bneditor.errors import ModelError, listing

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_OPENING = r"\s*+(?:[\d\s.,*+/−-]*+(?:p|dsep|name|mean|sd)\s*+\(|(?:parameters|joint)\s*+(?=[(}]))"
_REFERENCE = re.compile(rf"(\{{)?\{{({_OPENING}(?:{_QUOTED}|[^{{}}])*+)\}}(?(1)\}})", re.IGNORECASE)
_TOKEN = re.compile(rf'{_QUOTED}|[(),|=*:"]|[^(),|=*:"\s](?:[^(),|=*:"]*[^(),|=*:"\s])?')
_SIGNS = frozenset('(),|=*:"')
_THE_EVIDENCE = "evidence"
_FUNCTIONS = ("p", "dsep", "name", "parameters", "joint", "mean", "sd")
FORMS = ("percent", "decimal", "fraction", "precise")


class Word(NamedTuple):
    text: str
    start: int  # in the reference's source
    end: int


class Mention(NamedTuple):
    node: Word
    state: Word | None = None
    done: bool = False  # written as do(…)


@dataclass(slots=True)
class Call:
    function: str
    about: list[Mention] = field(default_factory=list)
    given: list[Mention] = field(default_factory=list)
    given_evidence: Word | None = None  # the step's own


class Reference(NamedTuple):
    """Several calls are probabilities, to be multiplied. With `cases`, it is a count of those."""

    calls: list[Call]
    cases: float | None = None
    form: str = ""


def substitute(caption: str, figure: Callable[[str], str]) -> str:
    """The caption with each reference's source replaced by its figure. {{…}} is left as {…}."""
    return _REFERENCE.sub(lambda m: m[0][1:-1] if m[1] else figure(m[2]), caption)


def sources(caption: str) -> list[str]:
    return [match[2] for match in _REFERENCE.finditer(caption) if not match[1]]


def unclosed(caption: str) -> list[str]:
    """How each reference that lacks its closing brace begins."""
    return re.findall(rf"\{{{_OPENING}\S{{0,20}}", _REFERENCE.sub("", caption), re.IGNORECASE)


def quote(name: str) -> str:
    """The name as a reference must write it."""
    plain = name == name.strip() and not set(name) & {*_SIGNS, "{", "}"}
    return (
        name if plain and name.casefold() != _THE_EVIDENCE else json.dumps(name, ensure_ascii=False)
    )


def _rewritten(caption: str, changes: Callable[[Call], Iterable[Word | None]], new: str) -> str:
    """The caption with `new` in place of the words that `changes` picks from each call."""

    def rewrite(match: re.Match[str]) -> str:
        source = match[2]
        try:
            calls = [] if match[1] else parse(source).calls
        except ModelError:
            calls = []
        for word in reversed([word for call in calls for word in changes(call) if word]):
            source = source[: word.start] + new + source[word.end :]
        return f"{{{source}}}" if calls else match[0]

    return _REFERENCE.sub(rewrite, caption)


def renamed(caption: str, node: str, new: str, state: str | None = None) -> str:
    """The caption once the node, or else that state of it, is called `new`."""

    def mentions(call: Call) -> Iterator[Word]:
        for named, in_state, _ in (*call.about, *call.given):
            if named.text == node and state is None:
                yield named
            elif named.text == node and in_state and in_state.text == state:
                yield in_state

    return _rewritten(caption, mentions, quote(new))


def with_condition(caption: str, node: str, state: str, done: bool) -> str:
    """The caption with a finding spelt out wherever it refers to the step's evidence."""
    finding = f"{quote(node)}={quote(state)}"
    spelt = f"{_THE_EVIDENCE}, do({finding})" if done else f"{_THE_EVIDENCE}, {finding}"
    return _rewritten(caption, lambda call: [call.given_evidence], spelt)


def parse(source: str) -> Reference:
    return _Parser(source).reference()


class _Parser:
    def __init__(self, source: str) -> None:
        self._tokens = [Word(m[0], *m.span()) for m in _TOKEN.finditer(source)][::-1]

    def reference(self) -> Reference:
        count = None
        if self._ahead(1) == "*":
            try:
                count = float(self._name().text)
            except ValueError:
                count = math.nan
            if not count < 1e15:
                raise ModelError("The number of cases must be a number of at most 15 digits.")
            self._take("*")
        calls = [self._call()]
        while self._take("*"):
            calls.append(self._call())
        form = self._name().text.casefold() if self._take(":") else ""
        self._expect("")
        if form and form not in FORMS:
            raise ModelError(f'There is no form "{form}". There are {listing(FORMS)}.')
        if (count is not None or calls[1:]) and any(call.function != "p" for call in calls):
            raise ModelError("Only probabilities can be multiplied.")
        if form and (count is not None or calls[0].function != "p"):
            raise ModelError("Only a probability takes a form.")
        return Reference(calls, count, form)

    def _call(self) -> Call:
        call = Call(self._name().text.casefold())
        if call.function not in _FUNCTIONS or self._ahead() == ",":
            raise ModelError("Only a plain number and * can come before P, as in {1000 * P(…)}.")
        if self._take("("):
            call.about = list(self._mentions(call))
            if call.function in ("p", "dsep", "mean", "sd") and self._take("|"):
                call.given = list(self._mentions(call, as_condition=True))
            self._expect(")")
        wanted = {"dsep": 2, "name": 1, "mean": 1, "sd": 1}.get(call.function, len(call.about))
        if len(call.about) != wanted:
            raise ModelError(f"{call.function} takes {('one node', 'two nodes')[wanted - 1]}.")
        return call

    def _mentions(self, call: Call, as_condition: bool = False) -> Iterator[Mention]:
        while True:
            word, sign = self._ahead().casefold(), self._ahead(1)
            if as_condition and word == _THE_EVIDENCE and sign != "=":
                call.given_evidence = self._name()
            elif as_condition and word == "do" and sign == "(":
                self._name()
                self._expect("(")
                yield self._mention(with_state=True)._replace(done=True)
                self._expect(")")
            else:
                yield self._mention(
                    with_state=call.function == "p" or (as_condition and call.function != "dsep")
                )
            if not self._take(","):
                return

    def _mention(self, with_state: bool) -> Mention:
        node = self._name()
        if self._take("="):
            return Mention(node, self._name())
        if with_state:
            raise ModelError(f'"{node.text}" needs a state, as in {quote(node.text)}=true.')
        return Mention(node)

    def _name(self) -> Word:
        if not self._tokens or self._ahead() in _SIGNS:
            raise self._unexpected("a name")
        word = self._tokens.pop()
        if not word.text.startswith('"'):
            return word
        try:
            return word._replace(text=json.loads(word.text))
        except ValueError:
            raise ModelError("In a quoted name, write \\\\ for a backslash.") from None

    def _ahead(self, skip: int = 0) -> str:
        return self._tokens[-1 - skip].text if skip < len(self._tokens) else ""

    def _take(self, sign: str) -> bool:
        found = self._ahead() == sign
        if found and self._tokens:
            self._tokens.pop()
        return found

    def _expect(self, sign: str) -> None:
        if not self._take(sign):
            raise self._unexpected(f'"{sign}"' if sign else "the end")

    def _unexpected(self, wanted: str) -> ModelError:
        found = f'"{self._ahead()}"' if self._tokens else "the end"
        return ModelError(
            f"Expected {wanted} but found {found}. A name with any of ( ) , | = * : goes in quotes."
        )
