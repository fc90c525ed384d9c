"""What the names of states suggest, for the first guess of a function's or a cause's meaning."""

import re
from collections.abc import Sequence

from bneditor.model import limits
from bneditor.model.intervals import infer_intervals
from bneditor.model.names import folded

_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)")
_FALSE = frozenset(["false", "f", "no", "n", "off", "absent", "none", "negative", "-"])
_NEGATIONS = frozenset(["no", "not", "non", "non-", "without"])
_LEVELS = {
    name: level
    for level, names in enumerate(
        (
            "never nil zero",
            "verylow verysmall verypoor minimal negligible lowest",
            "low lo l small weak light little few rare rarely cold poor bad young short slow less "
            "decreased reduced",
            "normal healthy",
            "mild minor slight",
            "medium m same med mid middle moderate average intermediate some sometimes warm fair",
            "high hi h severe large big strong major heavy many often hot good old elevated long "
            "fast more increased serious abnormal",
            "veryhigh verylarge verysevere verygood extreme critical excellent always highest",
        )
    )
    for name in names.split()
}
_ROMAN_NUMERALS = {
    numeral: value for value, numeral in enumerate(("0", "i", "ii", "iii", "iv", "v", "vi"))
}
# Other numbered names, such as State0 and State1, are labels that imply no order.
_GRADE = re.compile(r"(?:stage|grade|level|degree)?(\d+|[iv]+)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|\S")


def as_number(name: str) -> float | None:
    text = name.strip().replace("−", "-")
    fits = _NUMBER.fullmatch(text) and abs(float(text)) <= limits.INPUT
    return round(float(text), 9) + 0.0 if fits else None


def _is_false(name: str) -> bool:
    return name.strip().casefold() in _FALSE or as_number(name) == 0


def _parse_grade(name: str) -> int | None:
    """Return the number in a name such as "Grade 2", "Stage III" or "IV"."""
    if not (match := _GRADE.fullmatch(folded(name))):
        return None
    return int(match[1]) if match[1].isdecimal() else _ROMAN_NUMERALS.get(match[1])


def _find_word_levels(states: Sequence[str]) -> list[int | None]:
    """Return each state's level, ignoring words that all share, such as "risk" in "Low risk"."""
    words = [[folded(word) for word in _WORD.findall(name)] for name in states]
    shared = set.intersection(*map(set, words)) - {"very", *_LEVELS} if words else set()
    stems = ["".join(word for word in name if word not in shared) for name in words]
    return [
        # The bare shared word, as "Fever" is beside "No fever", is the high level.
        0 if _is_false(name) or stem in _NEGATIONS else _LEVELS.get(stem or "high")
        for name, stem in zip(states, stems, strict=True)
    ]


def _find_ascending_order(states: Sequence[str]) -> list[int] | None:
    """Return the states' indexes from the lowest level up, if their names show an order."""
    intervals, word_levels = dict(infer_intervals(tuple(states))), _find_word_levels(states)
    for levels in (
        [as_number(name) for name in states],
        word_levels,
        [0 if _is_false(name) else _parse_grade(name) for name in states],
        [sum(intervals[name][:2]) if name in intervals else None for name in states],
    ):
        known = [level for level in levels if level is not None]
        if len(set(known)) == len(states):
            return sorted(range(len(states)), key=known.__getitem__)
    # A scale with a word that is not in `_LEVELS` runs the way that most of its words do.
    known = [level for level in word_levels if level is not None]
    if 2 * len(set(known)) > len(states) and known == sorted(known):
        return list(range(len(states)))
    return None


def truths_of(states: Sequence[str], by_level: bool = True) -> tuple[float, ...]:
    """All but the states that are named as false, or else as the lowest; otherwise the first.

    Here and below, `by_level` is false for format version 1, which does not recognise levels.
    """
    if any(map(_is_false, states)):
        return tuple(float(not _is_false(name)) for name in states)
    if by_level and len(states) > 1 and _find_ascending_order(states):
        return tuple(float(index != off_state(states)) for index in range(len(states)))
    return tuple(float(index == 0) for index in range(len(states)))


def numbers_of(states: Sequence[str], by_level: bool = True) -> tuple[float, ...]:
    """The numbers that they are named by; else 1 and 0 for two, and 0, 1, 2… for more."""
    numbers = [number for name in states if (number := as_number(name)) is not None]
    if len(numbers) == len(states):
        return tuple(numbers)
    if by_level and (order := _find_ascending_order(states)):
        return tuple(float(order.index(index)) for index in range(len(states)))
    return (
        truths_of(states, by_level) if len(states) == 2 else tuple(map(float, range(len(states))))
    )


def off_state(states: Sequence[str], by_level: bool = True) -> int:
    """The state that is named as absent, or else as normal or the lowest; otherwise the last."""
    candidates = [index for index, name in enumerate(states) if _is_false(name)]
    if by_level:
        candidates += [index for index, name in enumerate(states) if folded(name) == "normal"]
        candidates += _find_ascending_order(states) or []
    return candidates[0] if candidates else len(states) - 1


def ranking_of(states: Sequence[str], by_level: bool = True) -> tuple[int, ...]:
    """Strongest first: by their levels, or else as listed, or backwards if the first is absent."""
    listed = tuple(range(len(states)))
    if by_level and (order := _find_ascending_order(states)):
        return tuple(order[::-1])
    if _is_false(states[0]):
        return listed[::-1]
    return tuple(sorted(listed, key=lambda index: by_level and _is_false(states[index])))
