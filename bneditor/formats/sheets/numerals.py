"""Numbers as spreadsheets write them: with a decimal point or comma, and grouped thousands."""

import re
import unicodedata
from collections.abc import Iterable

from bneditor.model import limits

_GROUPING = str.maketrans({"−": "-"} | dict.fromkeys(" '’.,"))
_PATTERNS = {
    mark: re.compile(
        rf"[$€£]?([+−-]?(?:[1-9]\d{{0,2}}(?:[{groups} '’]\d{{3}})+|[1-9]\d*|0|(?=[{mark}]\d)))"
        rf"(?:[{mark}](\d*))?([eE][+-]?\d{{1,3}})? ?([%€]?)"
    )
    for mark, groups in (".,", ",.")
}


def readings(text: str) -> dict[str, float]:
    """Its value by each decimal mark that fits. A leading zero, as in 01, makes it text."""
    found = {}
    text = unicodedata.normalize("NFKC", text) if len(text) <= 80 else ""
    for mark, pattern in _PATTERNS.items():
        if match := pattern.fullmatch(text):
            value = float(f"{match[1].translate(_GROUPING)}.{match[2] or 0}{match[3] or ''}")
            if abs(value) <= limits.VALUE:
                found[mark] = (value / 100 if match[4] == "%" else value) + 0.0  # -0 becomes 0
    return found


def number(text: str, mark: str) -> float | None:
    """`mark` decides only where either fits, as in 1,234. Without one, that is no number."""
    found = readings(text)
    values = set(found.values())
    return values.pop() if len(values) == 1 else found.get(mark)


def decimal_mark(texts: Iterable[str]) -> str:
    """The one that the texts show beyond doubt, if they do."""
    marked = (text for text in texts if "." in text or "," in text)
    shown = (found for found in map(readings, marked) if len(found) == 1)
    return next((mark for found in shown for mark in found), "")
