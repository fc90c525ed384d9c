"""Choosing between a file's identifiers and its titles."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from bneditor.formats.foreign.variables import (
    Variable,
)

_LONGEST_TITLE = 800  # which leaves room for an identifier
_BREAK = re.compile("(?: ?[\\x00-\\x1f\\x7f\u2028\u2029])+ ?")


def _one_line(title: str) -> str:
    text = _BREAK.sub(" ", title).strip()
    return text if len(text) <= _LONGEST_TITLE else ""


def node_names(variables: Iterable[Variable]) -> dict[Variable, str]:
    """The titles, with the identifier added to any that could mean another node."""
    titles = {each: _one_line(each.title) or each.identifier for each in variables}
    uses = Counter(name for each, title in titles.items() for name in {title, each.identifier})
    return {
        each: title
        if uses[title] == 1 or title == each.identifier
        else f"{title} ({each.identifier})"
        for each, title in titles.items()
    }


def state_names(variable: Variable) -> Sequence[str]:
    """The titles, unless they would not tell the states apart."""
    if len(variable.state_titles) != len(variable.states):
        return variable.states
    pairs = zip(variable.state_titles, variable.states, strict=True)
    titles = [_one_line(title) or state for title, state in pairs]
    return titles if len(set(titles)) == len(titles) else variable.states
