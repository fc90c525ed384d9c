"""Refusing a file that is past a limit before all of it has been parsed."""

import re
from itertools import accumulate

from bneditor.errors import TooLargeError
from bneditor.formats.foreign.text import line_at
from bneditor.model import limits

# These counts are rough, so the last word on a file near the limit is the builder's.
_MOST_NAMES = limits.NODES + limits.COLUMNS + limits.STEPS


def check_named(count: int) -> None:
    """Of the things that are, or look like, nodes."""
    if count > _MOST_NAMES:
        raise TooLargeError(f"The network has more nodes than the limit of {limits.NODES:,}.")


def has_many_braces(text: str) -> bool:
    """Whether there are enough, or deep enough, for a file of blocks to be past a limit."""
    if text.count("{") > _MOST_NAMES:
        return True
    depths = accumulate(1 if brace == "{" else -1 for brace in re.findall("[{}]", text))
    return any(depth > limits.NESTING for depth in depths)


def check_braced(text: str, passed_over: str, node: str) -> None:
    """Both are patterns: of strings and comments, and of what names a node."""
    depth, names = 0, set[str]()
    for match in re.finditer(f"[{{}}]|{passed_over}|(?P<node>{node})", text):
        if match.lastgroup == "node":
            names.add(match[0])
            check_named(len(names))
        elif (depth := depth + (match[0] == "{") - (match[0] == "}")) > limits.NESTING:
            line = line_at(text, match.start())
            raise TooLargeError(f"Line {line}: braces may be nested {limits.NESTING} deep.")
