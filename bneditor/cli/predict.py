"""Predict a node in every row of data, and say how often that is right."""

import math
from argparse import ArgumentParser, Namespace

from bneditor.cli.data import add_data, read_data
from bneditor.cli.files import load, showing, tell
from bneditor.cli.options import add_model, report
from bneditor.data.matching import unpaired
from bneditor.data.predicting import FOLDS
from bneditor.formats.overwrite import check_not_input
from bneditor.formats.sheets.writing import get_separator
from bneditor.learning import predict, save_data
from bneditor.teaching.plain import as_text
from bneditor.teaching.topics.prediction import describe


def configure(parser: ArgumentParser) -> None:
    add_model(parser, has_data=True)
    add_data(parser)
    parser.add_argument("target", metavar="TARGET", help="the node to predict")
    parser.add_argument(
        "--folds",
        type=int,
        help="of cross-validation, or 0 for the model's own tables (default: "
        f"{FOLDS} on the model's training data, and 0 on other data)",
    )
    parser.add_argument(
        "--pseudocount", type=float, metavar="A", help="of cross-validation (default: the model's)"
    )
    parser.add_argument("--seed", type=int, metavar="S", help="of the folds (default: 0)")
    parser.add_argument("--out", metavar="OUT.csv", help="write the rows with their predictions")


def run(options: Namespace) -> None:
    if options.out:  # a wrong name is refused before the long work
        get_separator(options.out)
        check_not_input(options.out, options.model, options.data)
    model = load(options.model, options.model_encoding)
    data = read_data(options, model.network, for_nodes=True)
    how = {key: getattr(options, key) for key in ("folds", "pseudocount", "seed")}
    with showing("Predicting"):
        found = predict(model, data, options.target, **how)
    tell(options.data, unpaired(model.network, data).notes)
    if options.out:
        save_data(found.beside(data), options.out)
    figures = {key: getattr(found, key) for key in ("accuracy", "error", "baseline")}
    keys = "cases", "impossible", "impossible_rows", "states", "folds", "relearned", "notes"
    fields = {key: getattr(found, key) for key in keys}
    fields |= {key: value for key, value in figures.items() if not math.isnan(value)}
    fields["confusion"] = found.confusion.astype(int).tolist()
    report(options, fields, lambda: [as_text(describe(found), model.network)])
