"""Telling that two spellings are one name."""

import unicodedata
from collections.abc import Iterable, Sequence

type NamePair = tuple[str, str]  # such as an arrow's tail and head


_BOOLEANS = dict.fromkeys(["true", "t", "yes", "y"], True) | dict.fromkeys(
    ["false", "f", "no", "n"], False
)


def parse_boolean(name: str) -> bool | None:
    """Return the truth value that a state's name spells; None if it spells none."""
    return _BOOLEANS.get(folded(name))


def match_states(first: Sequence[str], second: Sequence[str]) -> dict[str, str]:
    """Like `matches`, but two spellings of true and false match too."""
    ours, theirs = ({parse_boolean(name): name for name in names} for names in (first, second))
    if len(first) == len(second) == 2 and ours.keys() == theirs.keys() == {True, False}:
        return {name: theirs[value] for value, name in ours.items()}
    return matches(first, second)


def folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def matches(first: Iterable[str], second: Iterable[str]) -> dict[str, str]:
    """Equal names, and of the rest those that only one on each side folds to."""
    ours, theirs = list(first), list(second)
    same = set(ours).intersection(theirs)
    groups: dict[str, tuple[list[str], list[str]]] = {}
    for side, names in enumerate((ours, theirs)):
        for name in names:
            if name not in same:
                groups.setdefault(folded(name), ([], []))[side].append(name)
    loose = {a[0]: b[0] for a, b in groups.values() if len(a) == len(b) == 1}
    return {name: loose.get(name, name) for name in ours if name in same or name in loose}
