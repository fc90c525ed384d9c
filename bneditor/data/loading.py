"""From a file and a program's wishes to data. The editor's preview makes the same choices."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from bneditor.data.bins import equal_cuts
from bneditor.data.choices import Choice, Use, as_raw, counts_of, interpret, numbers_of
from bneditor.data.guessing import Guess, as_missing
from bneditor.errors import FileError, ModelError, UnknownNameError, listing, suggestion
from bneditor.formats import files
from bneditor.formats.sheets.cells import RawTable
from bneditor.formats.sheets.missing_marks import is_missing_mark
from bneditor.formats.sheets.reading import open_table, table_of
from bneditor.model.dataset import Dataset, match_columns
from bneditor.model.names import matches
from bneditor.model.network import Network


@dataclass(frozen=True)
class Wishes:
    sheet: str | None = None
    count: str | None = None
    bins: Mapping[str, int | Sequence[float]] = field(default_factory=dict)
    missing: Collection[str] = ()
    leave_out: Collection[str] = ()
    discrete: Collection[str] = ()
    continuous: Collection[str] = ()
    only: Collection[str] | None = None  # the columns that are needed, if not all are
    for_nodes: bool = False  # a column that is no node's may be unreadable
    encoding: str | None = None  # of a text file, in place of the detected one


def load_data(
    path: str | os.PathLike[str], network: Network, wishes: Wishes
) -> tuple[Dataset, list[str]]:
    """From a table's file, or from a model's that holds data."""
    data, notes = _read_file(path, network, wishes)
    return replace(data, source_path=Path(path).resolve()), notes


def _read_file(
    path: str | os.PathLike[str], network: Network, wishes: Wishes
) -> tuple[Dataset, list[str]]:
    if Path(path).name.lower().removesuffix(".gz").endswith(files.NATIVE_SUFFIX):
        if (saved := files.load_for_editing(path, encoding=wishes.encoding).model.data) is None:
            raise FileError(f"{path}: This model holds no data.")
        _refuse_options(wishes, ["sheet"], "a model")
        data, notes = reinterpret(saved, network, replace(wishes, encoding=None))
        return replace(data, private=True), notes
    expected_names = [*network.names(network.nodes), *(wishes.only or ())]
    table = open_table(path, wishes.sheet, expected_names, wishes.encoding)
    with files.naming(path):
        return prepare(table, network, wishes)


def _refuse_options(wishes: Wishes, names: Iterable[str], source: str) -> None:
    for name in names:
        if (value := getattr(wishes, name)) is not None:
            raise ModelError(f'{name}="{value}" does not apply to data from {source}.')


def read_columns(
    columns: Mapping[Any, Iterable[object]], network: Network, wishes: Wishes
) -> tuple[Dataset, list[str]]:
    """Return the data of lists by name or a data frame, and the notes on them."""
    _refuse_options(wishes, ["sheet", "encoding"], "lists or a data frame")
    return prepare(table_of(columns), network, wishes)


def reinterpret(data: Dataset, network: Network, wishes: Wishes) -> tuple[Dataset, list[str]]:
    """Return `data` with `wishes` applied and its columns read as `network`'s nodes need."""
    _refuse_options(wishes, ["sheet", "encoding"], "a Dataset")
    table, choices = as_raw(data)
    nodes = {index: network[node] for node, index in match_columns(network, data.names).items()}
    for index, (raw, choice) in enumerate(zip(table.columns, choices, strict=True)):
        marks = list(wishes.missing)
        if node := nodes.get(index):
            marks += [
                text
                for text in raw.texts
                if is_missing_mark(text) and not matches([text], node.states)
            ]
            choice = replace(choice, use=Use.NUMBERS) if node.continuous else choice
        choices[index] = replace(choice, read_as={**choice.read_as, **as_missing(raw, marks)})
    result, notes = _granted(table, network, choices, [[] for _ in choices], wishes)
    text = data.source_table
    if text and text.appended_count:  # an export would ignore the changes
        text = None
    return replace(data, columns=result.columns, counts=result.counts, source_table=text), notes


def prepare(table: RawTable, network: Network, wishes: Wishes) -> tuple[Dataset, list[str]]:
    """The data, and notes on what was decided without being asked."""
    names = [raw.name for raw in table.columns]
    count = None if wishes.count is None else _place(wishes.count, names)
    wanted = [*wishes.discrete, *wishes.continuous, *wishes.bins, *(wishes.only or ())]
    variables = [names.index(name) for name in matches(wanted, names).values()]
    guess = Guess(table, network, wishes.missing, count, variables)
    return _granted(guess.table, network, guess.choices, guess.remarks, wishes)


def _granted(
    table: RawTable,
    network: Network,
    choices: list[Choice],
    remarks: list[list[str]],
    wishes: Wishes,
) -> tuple[Dataset, list[str]]:
    """The wishes overrule the choices, and a remark on a guess that is overruled is dropped."""
    names = [choice.name for choice in choices]
    place = partial(_place, names=names)

    _check_conflicts(wishes, names)

    def use(wanted: Use, places: Iterable[int]) -> None:
        for at in places:
            if wanted is Use.OUT or Use.COUNT in (wanted, choices[at].use):
                remarks[at] = []
            choices[at] = replace(choices[at], use=wanted, reason="")

    counting = [at for at, choice in enumerate(choices) if choice.use is Use.COUNT]
    if wishes.only is not None:
        needed = set(map(place, wishes.only))
        use(Use.OUT, set(range(len(names))) - needed - set(counting))
        for at in needed:
            if choices[at].use in (Use.OUT, Use.COUNT):
                use(choices[at].otherwise, [at])
    if wishes.for_nodes:
        for at in set(range(len(names))) - set(match_columns(network, names).values()):
            if choices[at].use is Use.NUMBERS and not _is_readable(table, at, choices[at]):
                choices[at] = replace(choices[at], use=Use.OUT, reason="no node has its name")
    if wishes.count is not None:
        use(Use.NUMBERS, counting)
        use(Use.COUNT, [place(wishes.count)])
    use(Use.STATES, map(place, wishes.discrete))
    use(Use.NUMBERS, map(place, [*wishes.continuous, *wishes.bins]))
    use(Use.OUT, map(place, wishes.leave_out))
    pairs = zip(table.columns, choices, strict=True)
    weights = next((counts_of(table, *pair) for pair in pairs if pair[1].use is Use.COUNT), None)
    for name, bins in wishes.bins.items():
        at = place(name)
        values = numbers_of(table, table.columns[at], choices[at])
        cuts = list(bins) if isinstance(bins, Iterable) else equal_cuts(values, bins, weights)
        choices[at] = replace(choices[at], use=Use.BINS, cuts=cuts)
    said = (text for at, texts in enumerate(remarks) if not choices[at].reason for text in texts)
    return interpret(table, choices), [*table.notes, *_left_out(choices), *said]


def _check_conflicts(wishes: Wishes, names: Sequence[str]) -> None:
    """Refuse a column that is named by two options, of which only one could take effect."""
    uses: dict[int, str] = {}
    for use, columns in (
        ("put in bins", wishes.bins),
        ("the count", [] if wishes.count is None else [wishes.count]),
        ("discrete", wishes.discrete),
        ("continuous", wishes.continuous),
        ("left out", wishes.leave_out),
    ):
        for index in (_place(name, names) for name in columns):
            earlier = uses.get(index)
            if earlier == use == "put in bins":
                raise ModelError(f'The column "{names[index]}" is given bins twice.')
            # Bins are made from numbers, so a binned column may be called continuous.
            if earlier not in (None, use) and (earlier, use) != ("put in bins", "continuous"):
                raise ModelError(f'The column "{names[index]}" cannot be both {earlier} and {use}.')
            uses[index] = use


def _place(name: str, names: Sequence[str]) -> int:
    if (found := matches([name], names).get(name)) is None:
        raise UnknownNameError(f'There is no column "{name}".{suggestion(name, names)}')
    return names.index(found)


def _is_readable(table: RawTable, at: int, choice: Choice) -> bool:
    try:
        numbers_of(table, table.columns[at], choice)
    except FileError:
        return False
    return True


def _left_out(choices: Sequence[Choice]) -> list[str]:
    parts = [f'"{choice.name}" ({choice.reason})' for choice in choices if choice.reason]
    return [f"Left out: {listing(parts)}."] * bool(parts)
