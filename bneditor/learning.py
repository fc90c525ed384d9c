"""Data, tests and learning, by name.

Wherever data are wanted, a `Dataset`, a file's path, lists by name or a data frame will do.
`progress` is called with the share that is done, and may abandon the work by raising.
"""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from bneditor.data import auditing, fitting, predicting, proposing, sampling
from bneditor.data.counting import tabulate
from bneditor.data.independence import LEVEL, Outcome, Tester
from bneditor.data.loading import Wishes, load_data, read_columns, reinterpret
from bneditor.data.prediction_result import Prediction
from bneditor.data.scores import Score
from bneditor.data.searching import Method, Recipe
from bneditor.errors import ModelError
from bneditor.formats.files import warn
from bneditor.formats.overwrite import check_not_input
from bneditor.formats.sheets.writing import write_cases
from bneditor.model.dataset import Dataset
from bneditor.model.evidence import Named, resolve
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.model.table import Array, check_shape
from bneditor.progress import Listener, portion, reporting

type Source = str | os.PathLike[str] | Mapping[Any, Iterable[Any]]
type Data = Dataset | Source
type Names = str | Iterable[str]


def _listed(names: Names) -> list[str]:
    is_single = isinstance(names, str) or not isinstance(names, Iterable)
    return [str(names)] if is_single else [*map(str, names)]


def _read(source: Data, model: Model | None, wishes: Wishes) -> Dataset:
    if isinstance(source, Dataset):
        return source
    network = model.network if model else Network()
    if isinstance(source, str | os.PathLike):
        data, notes = load_data(source, network, wishes)
    elif hasattr(source, "items"):
        (data, notes), source = read_columns(source, network, wishes), "The data"
    else:
        raise ModelError("Data must be a Dataset, a file's path, lists by name or a data frame.")
    warn(source, notes)
    return data


def read_data(
    source: Data,
    model: Model | None = None,
    *,
    sheet: str | None = None,
    count: str | None = None,
    missing: Names = (),
    leave_out: Names = (),
    discrete: Names = (),
    continuous: Names = (),
    bins: Mapping[str, int | Sequence[float]] | None = None,
    encoding: str | None = None,
    progress: Listener | None = None,
) -> Dataset:
    """Columns follow the nodes of `model`, if one is given. Each guess is a `ConversionWarning`."""
    kinds = _listed(leave_out), _listed(discrete), _listed(continuous)
    options = Wishes(sheet, count, bins or {}, _listed(missing), *kinds, encoding=encoding)
    with reporting(progress):
        if isinstance(source, Dataset):
            return reinterpret(source, model.network if model else Network(), options)[0]
        return _read(source, model, options)


def save_data(data: Data, path: str | os.PathLike[str]) -> None:
    """Write `data` as CSV or TSV. Raises `FileError` if `path` is the file they were read from."""
    if not isinstance(data, Dataset):
        data = _read(data, None, Wishes())
    check_not_input(path, data.source_path)
    write_cases([data], path)


def sample(
    model: Model,
    count: int,
    seed: int = 0,
    *,
    evidence: Named | None = None,
    do: Named | None = None,
    likelihood: Mapping[str, Sequence[float]] | None = None,
) -> Dataset:
    """Draw `count` cases given the findings, which are as in `Engine.query`.

    The model's saved evidence is used only if it is passed; if none is, a `ConversionWarning` says
    so. Raises `ImpossibleEvidenceError` if the findings have probability 0.
    """
    if model.evidence and evidence is None and do is None and likelihood is None:
        warn("sample", ["The model's saved evidence is not used. Pass it, or evidence={}."])
    findings = resolve(model.network, evidence, do, likelihood)
    return sampling.sample(model.network, count, seed, findings)


def contingency(data: Data, *names: str) -> Array:
    """The cases of each combination of states, with an axis for each column that is named."""
    data = _read(data, None, Wishes(only=names))
    columns = [data.column(name) for name in names]
    if not columns or any(column.continuous for column in columns):
        raise ModelError("Name one or more columns, all of states. Numbers must be put in bins.")
    check_shape(" × ".join(names), [math.prod(len(column.states) for column in columns)])
    return tabulate(columns, data.counts)


def citest(data: Data, x: str, y: str, given: Names = ()) -> Outcome:
    """The G-test of whether x and y are independent, given the others."""
    others = _listed(given)
    data = _read(data, None, Wishes(only=[x, y, *others]))
    return Tester(data.counts).test(data.column(x), data.column(y), [*map(data.column, others)])


def check_graph(
    model: Model, data: Data, level: float = LEVEL, progress: Listener | None = None
) -> auditing.Audit:
    """Test every independence that the graph implies, with Holm's correction."""
    with reporting(progress):
        with portion(0, 0.1):
            data = _read(data, model, Wishes(for_nodes=True))
        with portion(0.1, 1):
            return auditing.audit(model.network, data, level)


def learn_tables(
    model: Model,
    data: Data,
    pseudocount: float = 0,
    *,
    seed: int = 0,
    progress: Listener | None = None,
) -> fitting.Learned:
    """The numbers of the model's graph. The seed is for the start of latent nodes."""
    with reporting(progress):
        with portion(0, 0.1):
            data = _read(data, model, Wishes(for_nodes=True))
        with portion(0.1, 1):
            return fitting.learn_tables(model, data, pseudocount, seed)


def learn_graph(
    data: Data,
    model: Model | None = None,
    *,
    method: str = Method.TABU,
    score: str = Score.BIC,
    target: str = "",
    required: Iterable[tuple[str, str]] = (),
    forbidden: Iterable[tuple[str, str]] = (),
    pseudocount: float = 0,
    level: float | None = None,
    prior_cases: float | None = None,
    seed: int = 0,
    progress: Listener | None = None,
) -> proposing.Proposal:
    """Arrows and tables for the data's columns, as changes to `model` if one is given."""
    required, forbidden = list(required), list(forbidden)  # the check would use up an iterator
    if any(isinstance(arrow, str) or len(arrow) != 2 for arrow in (*required, *forbidden)):
        raise ModelError('Arrows must be listed as pairs, such as [("Rain", "Wet grass")].')
    recipe = Recipe(Method.named(method), Score.named(score), target, required, forbidden)
    recipe = replace(recipe, pseudocount=pseudocount, seed=seed)
    if level is not None:
        if recipe.method is not Method.PC:
            raise ModelError(
                f'level is for the method "pc", and has no effect on "{recipe.method}".'
            )
        recipe = replace(recipe, level=level)
    if prior_cases is not None:
        if recipe.score is not Score.BDEU:
            raise ModelError('prior_cases is for the score "bdeu", and has no effect on "bic".')
        recipe = replace(recipe, prior_cases=prior_cases)
    with reporting(progress):
        with portion(0, 0.1):
            data = _read(data, model, Wishes())
        with portion(0.1, 1):
            return proposing.propose(model or Model(), data, recipe)


def predict(
    model: Model,
    data: Data,
    target: str,
    *,
    folds: int | None = None,
    pseudocount: float | None = None,
    seed: int | None = None,
    progress: Listener | None = None,
) -> Prediction:
    """Predict `target` in every row, and score the rows that have a value for it.

    New cases are scored with the model's own tables. Its training data are cross-validated, with
    its learning repeated in each fold. `folds=0` forces the former, and other `folds` or a
    `pseudocount` the latter. `seed` assigns the cases to folds.
    """
    with reporting(progress):
        with portion(0, 0.1):
            data = _read(data, model, Wishes(for_nodes=True))
        with portion(0.1, 1):
            return predicting.predict(model, data, target, folds, pseudocount, seed)
