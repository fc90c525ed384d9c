"""Notes on what a conversion changed, each said once for all the nodes that it concerns."""

from collections.abc import Iterable

from bneditor.errors import listing

_MOST_NAMED = 6


def worded(text: str, names: Iterable[str]) -> str:
    """`text` has {} where the names go."""
    return text.replace("{}", listing([f'"{name}"' for name in names], _MOST_NAMED))
