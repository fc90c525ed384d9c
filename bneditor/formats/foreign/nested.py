"""The nested blocks of Hugin's and Netica's files. A value stays text until it is read."""

import functools
import re
from contextvars import ContextVar
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer

from bneditor import progress
from bneditor.formats.extent import check_braced, has_many_braces
from bneditor.formats.foreign.text import at_line, parse, without_comments

STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
_INTERVAL_SEPARATOR = r"(?<=\d);(?=-?\d)"  # pyAgrum does not quote a state such as [0;5[
_GRAMMAR = rf"""
start: _item*
_item: block | attribute | ";"
block: WORD+ HEAD? "{{" _item* "}}"
attribute: WORD VALUE (";" | "{{" _item* "}}")
WORD: /[^\s=;(){{}}"]++/
HEAD: /\([^{{}}]*+/
VALUE: /=(?:[^;"{{}}=<>!]++|{STRING}|[=<>!]=|[<>!]|{_INTERVAL_SEPARATOR})*+/
%ignore /\s++/
"""
_TERMINALS = {"WORD": "a name", "HEAD": '"("', "VALUE": '"="'}
_ITEM = re.compile(rf'{STRING}|[^\s,()"]+')
_ESCAPES = {"n": "\n", "t": "\t", "r": "", '"': '"', "'": "'", "\\": "\\"}
_ONCE = {"states", "data", "parents", "probs", "functable", "levels", "kind"}
# Of the text, for progress. The parser is built once and shared among threads, so it holds none.
_LENGTH: ContextVar[int] = ContextVar("length")


class Block(NamedTuple):
    words: list[str]
    head: str  # in round brackets
    line: int
    values: dict[str, str]  # by key in lower case
    blocks: list[Block]

    @property
    def keyword(self) -> str:
        return self.words[0].lower()

    def items(self, key: str) -> list[str]:
        """The words and strings of a value, whatever brackets they are in."""
        return list(map(unquoted, _ITEM.findall(self.values.get(key, ""))))

    def text(self, key: str) -> str:
        return " ".join(self.items(key))


def unquoted(item: str) -> str:
    if item[:1] != '"':
        return item
    # Netica continues a string after a backslash, and its indentation ends at a tab or at "\|".
    text = re.sub(r"\\\n\t*(?:\s*\\\|)?", "", item[1:-1])
    return re.sub(r"\\(.)", lambda pair: _ESCAPES.get(pair[1], pair[0]), text)


class _Blocks(Transformer[Token, Any]):
    def attribute(self, parts: list[Any]) -> tuple[Token, str]:
        progress.advance(0.4 * parts[0].start_pos / _LENGTH.get())
        return parts[0], parts[1][1:]

    def block(self, parts: list[Any]) -> Block:
        tokens, values = [part for part in parts if isinstance(part, Token)], dict[str, str]()
        for key, value in (part for part in parts if type(part) is tuple):
            if values.setdefault(key.lower(), value) != value and key.lower() in _ONCE:
                raise at_line(key.line, f'"{key}" is given twice.')
        words = [str(token) for token in tokens if token.type == "WORD"] or [""]
        head = "".join(token for token in tokens if token.type == "HEAD")
        line = tokens[0].line or 1 if tokens else 1
        return Block(words, head, line, values, [p for p in parts if isinstance(p, Block)])

    start = block


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Blocks())


def read_blocks(text: str, comment: str) -> list[Block]:
    """`comment` is a pattern."""
    string = f"{STRING}?"  # one that is never closed would be searched again from each quote in it
    if has_many_braces(text):  # the exact check costs a third of the reading
        check_braced(text, f"{string}|{comment}", r"node\s++\w++")
    text = without_comments(text, string, comment)
    _LENGTH.set(len(text))
    top: Block = parse(_parser(), text, _TERMINALS)
    return top.blocks
