"""What the readers of text share: comments, numbers and syntax errors."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from bneditor.errors import FileError, ModelError, counted
from bneditor.model.table import Array

SLASH_COMMENTS = r"(?<!\w:)//[^\n]*+|/\*(?s:.)*?(?:\*/|(?P<open>\Z))"  # but not in a URL


def at_line(line: int, message: str) -> FileError:
    return FileError(f"Line {line}: {message}")


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def excerpt(text: str, position: int) -> str:
    return repr(text[position : position + 24].partition("\n")[0])


def without_comments(text: str, string: str, comment: str) -> str:
    """Both are patterns. Every line keeps its number."""

    def replacement(match: re.Match[str]) -> str:
        if match.lastgroup == "open":
            raise at_line(line_at(text, match.start()), "this comment is never closed.")
        return match[0] if match[0][0] == '"' else " " + "\n" * match[0].count("\n")

    return re.sub(f"{string}|{comment}", replacement, text)


def numbers(text: str, count: int | None = None) -> Array:
    """Separated by spaces or commas."""
    try:
        found = np.array(list(map(float, text.replace(",", " ").split())))
    except ValueError as error:
        raise ModelError(f"{str(error).partition(': ')[2][:40]} is not a number.") from None
    if count is not None and len(found) != count:
        cause = f"expected {counted(count, 'number')} but found {len(found):,}."
        if len(found) > count and "." not in text and re.search(r"\d,\d", text):
            cause += " Decimals need a point, not a comma."
        raise ModelError(cause)
    return found


def point(text: str) -> tuple[float, float] | None:
    """The middle of two numbers, or of a box of four. A damaged position only costs the layout."""
    try:
        found = numbers(re.sub(r"[()]", " ", text))
    except ModelError:
        return None
    if len(found) not in (2, 4) or not (np.abs(found) < 1e7).all():
        return None
    x, y = found.reshape(-1, 2).mean(axis=0).tolist()
    return x, y


def parse(parser: Any, text: str, terminals: Mapping[str, str]) -> Any:
    """With a lark parser. `terminals` has words for those that are not literal."""
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        return parser.parse(text)
    except (UnexpectedToken, UnexpectedCharacters) as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise at_line(line_at(text, len(text)), "the file ends inside a block.") from None
        names = error.expected if isinstance(error, UnexpectedToken) else error.allowed
        expected = {
            terminals.get(name) or f'"{parser.get_terminal(name).pattern.value}"'
            for name in names
            if name.isidentifier() and not name.startswith("__")
        }
        found = excerpt(text, error.pos_in_stream or 0)
        # A lexer without context lists every terminal of the grammar.
        cause = (
            f"expected {' or '.join(sorted(expected))}, but found"
            if len(expected) < 8
            else "unexpected text"
        )
        raise at_line(error.line, f"{cause} {found}.") from None
