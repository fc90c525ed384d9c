"""States that are intervals of numbers: their notations, and the state that contains a number."""

import functools
import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bneditor.errors import ModelError, listing

OUT_OF_RANGE, AMBIGUOUS = -2, -3  # in place of a state's index
_MAX_NAME_LENGTH = 100


class Interval(NamedTuple):
    """An end is closed (True), open (False), or not stated by its notation (None)."""

    low: float
    high: float
    includes_low: bool | None = None
    includes_high: bool | None = None

    def __str__(self) -> str:
        low, high = (repr(end).removesuffix(".0") for end in (self.low, self.high))
        return (
            f"{'[' if self.includes_low else '('}{low}, {high}{']' if self.includes_high else ')'}"
        )


type NamedIntervals = tuple[tuple[str, Interval], ...]  # by state name

# With grouped thousands, a decimal comma or a decimal point.
_DIGITS = r"(?:[1-9]\d*(?:,\d{3})+|\d+,\d\d?(?![\d.])|\d+(?:\.\d+)?|\.\d+)"
_UNSIGNED = rf"(?:inf(?:inity)?|∞|[$€£]?{_DIGITS}(?:e[+-]?\d+)?)"
_PLAIN = r"[+-]?(?:inf(?:inity)?|∞|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)"
_UNIT = r"(?: ?(?P<unit>[^\W\d][\w/²³]*|°[cf]?))?"
_VARIABLE = r"[^\W\d]\w*"
_PLACEHOLDERS = {
    "LOW": rf"(?P<low>[+-]?{_UNSIGNED})",
    "HIGH": rf"(?P<high>[+-]?{_UNSIGNED})",
    "UNIT": _UNIT,
    " ": " ?",
}
_AT_LEAST = "(?:or|and|&) (?:more|over|above|up|older|higher|greater)"
_AT_MOST = "(?:or|and|&) (?:less|fewer|under|below|younger|lower)"
# Each notation, with whether its lower and upper end are closed.
_NOTATIONS = [
    (re.compile(re.sub("LOW|HIGH|UNIT| ", lambda key: _PLACEHOLDERS[key[0]], notation)), low, high)
    for notation, low, high in (
        ("(?:from )?LOW (?:to|through|thru|[.][.]|-) HIGHUNIT", None, None),
        ("(?:from )?LOWUNIT (?:to|-) HIGH (?P=unit)s?", None, None),
        ("between LOW and HIGHUNIT", None, None),
        ("LOW (?:to|-) (?:<|under|less than) HIGHUNIT", True, False),
        ("(?:>|over) LOW (?:to|-) HIGHUNIT", False, True),
        ("(?:<|under|below|less than|fewer than|lt) HIGHUNIT", False, False),
        ("(?:<=|=<|up to|at most|le) HIGHUNIT", False, True),
        (f"HIGHUNIT {_AT_MOST}", False, True),
        ("(?:>|over|above|more than|greater than|gt) LOWUNIT", False, False),
        ("(?:>=|=>|at least|ge) LOWUNIT", True, False),
        ("LOW (?:[+]|plus|up)UNIT", True, False),
        (f"LOWUNIT {_AT_LEAST}", True, False),
    )
]
_BRACKETS = [
    re.compile(rf"([\[\](]) ?({number}) ?{separator} ?({number}) ?([\[\])]){_UNIT}")
    for number, separator in ((_PLAIN, "(?:[,;-]|[.][.])"), (rf"[+-]?{_UNSIGNED}", "(?:;|, )"))
]
_INEQUALITY = re.compile(rf"({_PLAIN}) ?(<=?) ?{_VARIABLE} ?(<=?) ?({_PLAIN})")
# A label with an interval, as in Low (<5), Low: 0-5 or Low [0,5), or a variable, as in Age < 30.
_LABELLED = [
    re.compile(r"[^\d()]+\((.+)\)"),
    re.compile(r"[^\d:]+:(.+)"),
    re.compile(r"(?!not\b)[^\W\d][\w ]*([\[(<>].+)"),
]
_POINT = re.compile(rf"(?P<low>[+-]?{_UNSIGNED}){_UNIT}")
# GeNIe's identifiers start with a letter and hold no punctuation: s2_10_20, age31_50, x40_60.
_IDENTIFIER_RANGE = re.compile(r"(?:s\d+_|[a-z]*_?)(\d+)_(\d+)")
_GENIE_PREFIX = re.compile(r"s\d+_(?=below_\d+$|\d+_up$)")
_SYMBOLS = str.maketrans({"≤": "<=", "≥": ">=", "_": " "} | dict.fromkeys("−–—~", "-"))
# With these "units", the numbers in a name are not on the scale of the numbers in data.
_MULTIPLIERS = frozenset(["k", "m", "mn", "bn", "thousand", "million", "billion"])


def _parse_end(text: str) -> float:
    digits = re.sub(r"[$€£]|,(?=\d{3})", "", text)
    return float(digits.replace(",", ".").replace("∞", "inf"))


def _parse_name(name: str) -> tuple[Interval, str] | None:
    """Return the interval that a state's name spells, and its unit."""
    text = name.strip(" '\"\\").casefold()  # Weka puts its intervals in two levels of quotes
    text = " ".join(_GENIE_PREFIX.sub("", text).translate(_SYMBOLS).split())
    unlabelled = [match[1].strip() for pattern in _LABELLED if (match := pattern.fullmatch(text))]
    return next(filter(None, map(_parse_notation, [text, *unlabelled])), None)


def _parse_notation(text: str) -> tuple[Interval, str] | None:
    for pattern in _BRACKETS:
        if match := pattern.fullmatch(text):
            ends = _parse_end(match[2]), _parse_end(match[3])
            return Interval(*ends, match[1] == "[", match[4] == "]"), match["unit"] or ""
    if match := _INEQUALITY.fullmatch(text):
        ends = _parse_end(match[1]), _parse_end(match[4])
        return Interval(*ends, match[2] == "<=", match[3] == "<="), ""
    for pattern, includes_low, includes_high in _NOTATIONS:
        if match := pattern.fullmatch(text):
            parts = {"low": "-inf", "high": "inf"} | match.groupdict("")
            ends = _parse_end(parts["low"]), _parse_end(parts["high"])
            return Interval(*ends, includes_low, includes_high), parts["unit"]
    if match := _POINT.fullmatch(text):
        return Interval(value := _parse_end(match["low"]), value), match["unit"] or ""
    return None


def _has_ambiguous_comma(text: str) -> bool:
    """Whether `text` has a number such as 1,250, and none that shows it to mean thousands."""
    unbracketed = _BRACKETS[0].sub("", text.casefold())  # in (0,100], the comma separates the ends
    return bool(re.search(r",\d{3}", unbracketed)) and not re.search(
        r",000|,999|,\d{3},|[$£]", text
    )


def _parse_names(names: Sequence[str]) -> dict[str, Interval]:
    """Return the names' intervals, or none if their units differ or a comma is ambiguous."""
    short_names = [name for name in names if len(name) <= _MAX_NAME_LENGTH]
    parsed = {name: result for name in short_names if (result := _parse_name(name))}
    units = {unit.removesuffix("s") for _, unit in parsed.values() if unit}
    if len(units) > 1 or units & _MULTIPLIERS or _has_ambiguous_comma("|".join(parsed)):
        return {}
    intervals = {name: interval for name, (interval, _) in parsed.items()}
    ranges = {
        name: Interval(float(match[1]), float(match[2]))
        for name in short_names
        if name not in parsed and (match := _IDENTIFIER_RANGE.fullmatch(name.casefold()))
    }
    # x2_5 may also be 2.5, so identifiers count as ranges only if they adjoin each other.
    neighbours = list(
        itertools.pairwise(sorted(ends[:2] for ends in (intervals | ranges).values()))
    )
    if neighbours and all(0 <= second[0] - first[1] <= 1 for first, second in neighbours):
        intervals |= ranges
    # A range that descends is a date, a score or a code.
    return {} if any(ends.low > ends.high for ends in intervals.values()) else intervals


def _resolve_ends(intervals: Iterable[Interval], is_left_closed: bool) -> list[Interval]:
    """Decide each end that is not stated.

    It is the complement of a stated end that it meets, and closed if it meets no other end. Two
    unstated ends follow the convention that the stated ends show, or else `is_left_closed`.
    Failing both, they are closed, which makes their shared value ambiguous.
    """
    intervals = list(intervals)
    points = {interval.low for interval in intervals if interval.low == interval.high}
    ranges = [interval for interval in intervals if interval.low < interval.high]
    lows = {interval.low: interval.includes_low for interval in ranges}
    highs = {interval.high: interval.includes_high for interval in ranges}
    shared = lows.keys() & highs.keys() - points
    conventions = {lows[value] for value in shared} - {None}
    conventions |= {not highs[value] for value in shared if highs[value] is not None}
    left_closed = conventions.pop() if len(conventions) == 1 else is_left_closed or None

    def resolve_end(value: float, stated: bool | None, is_low: bool) -> bool:
        if math.isinf(value):
            return False
        if stated is not None:
            return stated
        if value not in shared:
            return value not in points
        if (opposite := (highs if is_low else lows)[value]) is not None:
            return not opposite
        return left_closed is None or left_closed == is_low

    return [
        Interval(low, high, True, True)
        if low == high
        else Interval(
            low, high, resolve_end(low, has_low, True), resolve_end(high, has_high, False)
        )
        for low, high, has_low, has_high in intervals
    ]


def convert_levels(levels: Sequence[float], state_count: int) -> list[Interval]:
    """Return each state's interval from a value for each state, or from the edges around them.

    An edge belongs to the interval above it, unless it is repeated and so forms a point interval.
    The result is empty if `levels` are neither values nor monotonic edges.
    """
    if any(map(math.isnan, levels)):
        return []
    if len(levels) == state_count:
        return _resolve_ends((Interval(level, level) for level in levels), True)
    if len(levels) != state_count + 1 or sorted(levels) not in (list(levels), list(levels)[::-1]):
        return []
    ranges = (Interval(min(ends), max(ends)) for ends in itertools.pairwise(levels))
    return _resolve_ends(ranges, True)


def parse_interval(text: object) -> Interval:
    """Read the bracket notation that `str` writes. Raise `ModelError` for any other text."""
    if isinstance(text, str) and len(text) <= _MAX_NAME_LENGTH and _BRACKETS[0].fullmatch(text):
        interval = (_parse_name(text) or [Interval(1, 0)])[0]
        if interval.low <= interval.high:
            return interval
    raise ModelError(f'{str(text)[:40]!r} is not an interval such as "[0, 5)" or "[5, inf)".')


def format_intervals(intervals: NamedIntervals) -> dict[str, str]:
    """Return each state's interval in the notation that `parse_interval` reads."""
    return {state: str(interval) for state, interval in intervals}


def is_interval_name(name: str) -> bool:
    return bool(_parse_names([name]))


@functools.lru_cache(maxsize=256)
def infer_intervals(states: tuple[str, ...], declared: NamedIntervals = ()) -> NamedIntervals:
    """Return the intervals of the states that have one, from `declared` or else from their names.

    States that are all named by single numbers are labels, and have no intervals.
    """
    intervals = dict(declared)
    undeclared = [state for state in states if state not in intervals]
    intervals |= _parse_names(undeclared)
    if not declared and all(interval.low == interval.high for interval in intervals.values()):
        return ()
    names = [state for state in states if state in intervals]
    # "5 to 10" is the notation of this program and of Netica, and both include the lower end.
    is_left_closed = any(" to " in name for name in undeclared)
    resolved = _resolve_ends((intervals[name] for name in names), is_left_closed)
    return tuple(zip(names, resolved, strict=True))


def locate_values(intervals: Sequence[Interval], values: NDArray[np.float64]) -> NDArray[np.intp]:
    """Return the index of the interval that contains each value, `OUT_OF_RANGE` or `AMBIGUOUS`."""
    edges = np.unique([interval[:2] for interval in intervals])
    # Region 2i + 1 is edge i, and region 2i is what lies between it and the edge before.
    owners = np.full(2 * len(edges) + 1, OUT_OF_RANGE)
    for index, (low, high, includes_low, includes_high) in enumerate(intervals):
        start = 2 * int(edges.searchsorted(low)) + (1 if includes_low else 2)
        stop = 2 * int(edges.searchsorted(high)) + (2 if includes_high else 1)
        owners[start:stop] = np.where(owners[start:stop] == OUT_OF_RANGE, index, AMBIGUOUS)
    regions = edges.searchsorted(values, "left") + edges.searchsorted(values, "right")
    return np.asarray(owners[regions])


def find_state(node_name: str, intervals: Mapping[str, Interval], value: float) -> str:
    """Return the one state whose interval contains `value`, or raise `ModelError`."""
    containing = [
        state
        for state, (low, high, includes_low, includes_high) in intervals.items()
        if (low < value or (includes_low and low == value))
        and (value < high or (includes_high and high == value))
    ]
    if len(containing) == 1:
        return containing[0]
    if containing:
        states = listing([f'"{state}"' for state in containing], 4)
        raise ModelError(f'{value:.15g} is ambiguous for "{node_name}": it is in {states}.')
    covered = listing([str(interval) for interval in intervals.values()], 8)
    raise ModelError(f'{value:.15g} is out of range for "{node_name}", whose states are {covered}.')
