"""Texts that programs write in place of a missing value."""

import re
from collections.abc import Collection

_MARK = re.compile(
    r"na|n/a|n\.a\.?|nan|null|<na>|(?-i:\\N)|[.*?–—-]|\.\.|--"
    r"|#(n/?a|(div/0|value|ref|name|num|null)[!?])",
    re.IGNORECASE,
)
_DASHES = ("-", "--", "–", "—")


def is_missing_mark(text: str) -> bool:
    return bool(_MARK.fullmatch(text))


def is_scale_level(mark: str, values: Collection[str]) -> bool:
    """Whether `mark` belongs to a scale with the column's other `values`: - and +, or * and **."""
    if mark in _DASHES:
        return any(value.startswith("+") for value in values)
    return mark == "*" and any(set(value) == {"*"} for value in values)


def is_plausible_state(mark: str, values: Collection[str], mark_count: int) -> bool:
    """Whether `mark` reads as a state beside the column's `values`, which are not marks.

    `mark_count` is the number of different marks in the column.
    """
    if mark in _DASHES:
        return len(values) == 1  # a check box: x or -
    if mark == "NA" and values and all(re.fullmatch("[A-Z]{2,4}", value) for value in values):
        # A region among EU and APAC, but not a gap among YES and NO.
        return not {"YES", "TRUE"}.intersection(values)
    # Na is sodium and Nan a name. A column that is mostly marks is a list of words.
    return mark.isalpha() and (mark.istitle() or mark_count > max(2, len(values)))
