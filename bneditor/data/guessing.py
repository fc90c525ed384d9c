"""The first choices for a table's columns. Cells are text until a whole column shows otherwise."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from bneditor.data import tabulated
from bneditor.data.choices import Choice, Use
from bneditor.data.interval_matching import find_outliers
from bneditor.errors import listing
from bneditor.formats.sheets import numerals
from bneditor.formats.sheets.cells import RawColumn, RawTable
from bneditor.formats.sheets.missing_marks import (
    is_missing_mark,
    is_plausible_state,
    is_scale_level,
)
from bneditor.model.dataset import match_columns
from bneditor.model.names import folded, matches
from bneditor.model.network import Network, Node

_FEW = 12  # different numbers that are still states
_MANY = 200  # different texts that are not
# A short list of people has few names too, and as states they would put each row in the model.
_MIN_IDENTIFIER_ROWS = 6
_IDENTIFIER_HEADING = re.compile(
    r"(?:^|[ _]|(?<=[a-z])(?=[A-Z]))(?i:id|(?:sur)?name|patient|person|subject|e-?mail)$"
)


def as_missing(raw: RawColumn, marks: Collection[str]) -> dict[str, str | None]:
    """The `read_as` that makes these marks missing, however the column spells them."""
    words = {folded(text) for text in marks}
    codes = {numerals.number(text, ".") for text in marks} - {None}
    texts = [
        text
        for text in raw.texts
        if folded(text) in words or (codes and numerals.number(text, raw.mark) in codes)
    ]
    # Cells that are kept as numbers have no text, so each code is listed in a form of its own.
    return dict.fromkeys([*texts, *(f"{code:.14e}" for code in codes)])


class Guess:
    def __init__(
        self,
        table: RawTable,
        network: Network,
        missing: Collection[str] = (),
        count: int | None = None,
        variables: Collection[int] = (),
    ) -> None:
        """A column follows the node that has its name. `missing` holds further marks for that.

        `count` is the column of counts, and `variables` are not, if that is known.
        """
        self._missing = missing
        names = [raw.name for raw in table.columns]
        nodes = {at: network[node] for node, at in match_columns(network, names).items()}
        table = _without_headers(table, nodes)
        said: dict[int, str] = {}
        if count is None:
            count, said = tabulated.count_column(table, {*nodes, *variables})
        if count is not None and not tabulated.is_case_count(table.columns[count]):
            table = tabulated.filled_down(tabulated.without_margins(table, count), count)
        self.table, self._counted = table, count is not None
        self._missing_marks: set[str] = set()
        self._marks_as_states: set[str] = set()
        self._choose_all(nodes, count, said)
        # A mark means the same in every column, so one that is missing anywhere is so everywhere.
        marks = {
            text
            for choice in self.choices
            for text, meaning in choice.read_as.items()
            if meaning is None and is_missing_mark(text)
        }
        if marks & self._marks_as_states:
            self._missing_marks = marks
            self._choose_all(nodes, count, said)

    def _choose_all(
        self, nodes: Mapping[int, Node], count: int | None, said: Mapping[int, str]
    ) -> None:
        self.remarks: list[list[str]] = []  # for each column
        self.choices: list[Choice] = []
        for at, raw in enumerate(self.table.columns):
            self.remarks.append([])
            choice = replace(self._choose(raw, nodes.get(at)), name=raw.name or f"Column {at + 1}")
            self.choices.append(
                replace(choice, use=Use.COUNT, reason="") if at == count else choice
            )
            self.remarks[at] += [said[at]] if at in said else []

    def _choose(self, raw: RawColumn, node: Node | None) -> Choice:
        states = node.states if node else ()
        read_as = as_missing(raw, self._missing)
        read_as |= {text: None for text in ("", "?") if text in raw.texts and text not in states}
        texts = [text for text in raw.texts if text not in read_as]
        known = matches(texts, states)
        numbers = {t: value for t in texts if (value := numerals.number(t, raw.mark)) is not None}
        words = [text for text in texts if not numerals.readings(text)]
        marks = [text for text in words if is_missing_mark(text) and text not in known]
        varied = raw.numbers is not None or not _are_few(raw, len(texts) - len(words), numbers)
        # A stray word leaves it a column of numbers, so that the word is refused with its row.
        numeric = varied and len(words) - len(marks) <= max(1, len(texts) // 20)
        numeric = numeric and len(known) < len(texts) + (raw.numbers is not None)
        numeric |= bool(node and node.continuous)
        if node and node.get_intervals():
            # Its column may mix numbers with the names of states.
            numeric = numeric and known.keys().isdisjoint(words)
            outliers, note = find_outliers(raw, node, read_as)
            if outliers:
                read_as |= as_missing(raw, outliers)
                self._remark(raw, note)
        if numeric or known:
            read_as |= dict.fromkeys(marks)
        else:
            read_as |= dict.fromkeys(self._select_missing_marks(raw, marks, texts))
        if not numeric:
            if all(text in marks for text in words):
                read_as |= _plain_numerals(
                    {t: v for t, v in numbers.items() if t not in {*read_as, *states}}
                )
            read_as |= self._spellings(raw, [t for t in words if t not in read_as], states)
        kept = {read_as.get(text, text) for text in raw.texts} - {None}
        reason = (
            ""
            if node and (kept or raw.numbers is not None)
            else _unfit(raw, numeric, kept, self._counted)
        )
        use = Use.NUMBERS if numeric else Use.STATES
        return Choice(raw.name, Use.OUT if reason else use, read_as, reason=reason, otherwise=use)

    def _select_missing_marks(
        self, raw: RawColumn, marks: Sequence[str], texts: Sequence[str]
    ) -> list[str]:
        """Return the `marks` that are missing values in a column of states, and note them."""
        values, missing = [text for text in texts if text not in marks], []
        for mark in marks:
            if is_scale_level(mark, values):
                continue
            if mark not in self._missing_marks and is_plausible_state(mark, values, len(marks)):
                self._marks_as_states.add(mark)
                self._remark(raw, f'"{mark}" is read as a state, not as a missing value.')
            else:
                missing.append(mark)
        if missing and not all(map(numerals.readings, values)):
            quoted = listing([f'"{mark}"' for mark in missing], word="or")
            self._remark(raw, f"{quoted} is read as a missing value.")
        return missing

    def _spellings(self, raw: RawColumn, words: list[str], states: Sequence[str]) -> dict[str, str]:
        """Yes, yes and YES are one state. AA, Aa and aa are three."""
        groups = defaultdict(list)
        for text in words:
            groups[folded(text).rstrip(".") or text].append(text)
        merged: dict[str, str] = {}
        for key, group in groups.items():
            if not group[1:] or sum(folded(state).rstrip(".") == key for state in states) > 1:
                continue
            shown = listing([f'"{text}"' for text in group], 4)
            usual = all(t in (t.lower(), t.upper(), t.capitalize(), t.title()) for t in group)
            if matches([key], states) or (usual and (len(key) > 2 or key == "no")):
                tally = raw.tally()
                best = max(group, key=lambda text: (tally[raw.texts.index(text)], -len(text), text))
                merged |= dict.fromkeys(group, best)
                self._remark(raw, f'{shown} are read as "{best}".')
            else:
                self._remark(
                    raw, f"{shown} differ only in letter case or spaces, and are kept apart."
                )
        return merged

    def _remark(self, raw: RawColumn, text: str) -> None:
        if len(self.remarks[-1]) < 3:
            self.remarks[-1].append(f'In "{raw.name}", {text}')


def _without_headers(table: RawTable, nodes: Mapping[int, Node]) -> RawTable:
    """Files that were joined repeat their header, whose words are in no other row."""
    named = [(at, raw) for at, raw in enumerate(table.columns) if raw.name and not raw.too_varied]
    if len(named) < 2 or not all(raw.name in raw.texts for _, raw in named):
        return table
    found = np.array([raw.holds(raw.name) for _, raw in named])
    is_state = any(matches([raw.name], nodes[at].states) for at, raw in named if at in nodes)
    if is_state or 3 * found[0].sum() > len(found[0]) or not (found == found[0]).all():
        return table
    return table.without(found[0], "Rows that repeat the header are left out.")


def _plain_numerals(numbers: Mapping[str, float]) -> dict[str, str]:
    """1.0 is 1 and 0,5 is 0.5, but the codes 1.1 and 1.10 stay apart."""
    spellings = Counter(numbers.values())
    return {
        text: f"{value:.15g}"
        for text, value in numbers.items()
        if (value.is_integer() or spellings[value] == 1)
        and abs(value) < 1e15
        and not re.search("^[+$€£]|[%€]", text)
    }


def _are_few(raw: RawColumn, count: int, numbers: dict[str, float]) -> bool:
    """Codes and doses repeat; measurements hardly do."""
    distinct = len(set(numbers.values())) + count - len(numbers)
    whole = len(numbers) == count and all(value.is_integer() for value in numbers.values())
    return distinct <= _FEW and (whole or distinct < 2 or 3 * distinct <= len(raw.codes))


def _unfit(raw: RawColumn, numeric: bool, kept: Collection[str | None], counted: bool) -> str:
    """Why the column is no variable, if it is none."""
    rows = len(raw.codes)
    if not raw.name:
        return "it has no name"
    if raw.name == "IDnum":  # reserved in Netica's case files
        return "it only numbers the rows"
    if raw.too_varied or (not numeric and not counted and len(kept) > _MANY):
        return "it has too many different values"
    if not kept and raw.numbers is None:
        return "it has no values"
    is_identifier = len(kept) >= _MIN_IDENTIFIER_ROWS and _IDENTIFIER_HEADING.search(raw.name)
    if not numeric and not counted and (len(kept) > _FEW or is_identifier):
        blanks = int(raw.holds("").sum())
        if 2 * len(kept) > rows - blanks:
            return "most of its values occur only once"
    called_id = re.search(r"(?i:^|[ _]|(?-i:[a-z](?=I)))(?i:id)$", raw.name)
    if raw.numbers is not None or (len(kept) == rows and (numeric or called_id)):
        texts = (numerals.number(text, raw.mark) for text in raw.texts)
        values = np.array([*texts], float) if raw.numbers is None else raw.numbers
        counting = rows > 2 and values[0] in (0, 1) and not counted and (np.diff(values) == 1).all()
        if counting or (called_id and len(np.unique(values)) == rows):
            return "it only numbers the rows"
    return ""
