"""The flat blocks of BIF and DSC. Their bodies stay whole, since large files are mostly rows."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bneditor import progress
from bneditor.errors import FileError, listing
from bneditor.formats.foreign.text import (
    SLASH_COMMENTS,
    at_line,
    excerpt,
    line_at,
    without_comments,
)

STRING = r'"[^"\n]*+"'
_PLAIN = rf'[^{{}}"]++|{STRING}|"'
_BLOCK = re.compile(
    rf'(\w++)((?:[^{{}}";]++|{STRING})*+)\{{((?:{_PLAIN}|\{{(?:{_PLAIN})*+\}})*+)\}}[\s;]*+'
)
_WORD = re.compile(rf'{STRING}|[^\s,|"]+')
_STATE = re.compile(rf'{STRING}|[^\s,"]+')


class Block(NamedTuple):
    keyword: str
    head: str
    body: str
    line: int

    def line_of(self, pattern: re.Pattern[str], index: int) -> int:
        """Where one of the pattern's matches in the body starts."""
        match = next(itertools.islice(pattern.finditer(self.body), index, None))
        start = match.end() - len(match[0].lstrip())
        return self.line + self.head.count("\n") + self.body.count("\n", 0, start)

    def stray(self, pattern: re.Pattern[str], index: int, expected: str) -> FileError:
        match = next(itertools.islice(pattern.finditer(self.body), index, None))
        found = excerpt(match[0].lstrip(), 0)
        return at_line(self.line_of(pattern, index), f"expected {expected}, but found {found}.")

    @property
    def family(self) -> list[str]:
        """The names in a head such as (C | A, B)."""
        head = self.head.strip()
        if not (head[:1] == "(" and head[-1:] == ")" and (names := _WORD.findall(head[1:-1]))):
            raise at_line(self.line, f"expected names such as (C | A, B), but found {head[:40]!r}.")
        return list(map(bare, names))


def bare(name: str) -> str:
    return name.strip().strip('"').strip()


def listed(text: str, count: int) -> list[str]:
    """Names between spaces or commas, unless only a stricter cut gives `count` of them.

    pgmpy leaves spaces in bare names, and bnlearn commas, as in (5,10].
    """
    cuts = [_STATE.findall(text), *([] if '"' in text else [text.split(", "), text.split(",")])]
    return list(map(bare, next((names for names in cuts if len(names) == count), cuts[0])))


def blocks(text: str, keywords: Sequence[str]) -> Iterator[Block]:
    text = without_comments(text, STRING, SLASH_COMMENTS) if "/" in text else text
    at = len(text) - len(text.lstrip())
    line = line_at(text, at)
    while at < len(text):
        progress.advance(0.4 * at / len(text))
        match = _BLOCK.match(text, at)
        if match is None and text[at : at + 20].lower().startswith(tuple(keywords)):
            raise at_line(line, "this block's braces do not match, or the file ends inside it.")
        if match is None or match[1].lower() not in keywords:
            expected = listing([f'"{keyword}"' for keyword in keywords], word="or")
            raise at_line(line, f"expected {expected}, but found {excerpt(text, at)}.")
        yield Block(match[1].lower(), match[2], match[3].rstrip(), line)
        at, line = match.end(), line + text.count("\n", at, match.end())
