"""The DATA argument, and the options that say how to read it."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Sequence

from bneditor.cli.files import showing, tell
from bneditor.data.loading import Wishes, load_data
from bneditor.errors import ModelError
from bneditor.model.dataset import Dataset
from bneditor.model.network import Network, first_repeat
from bneditor.notation import parse_number


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="CSV, TSV, Excel, or a model that holds data")
    group = parser.add_argument_group("reading DATA (all but the first three are repeatable)")
    group.add_argument("--sheet", metavar="NAME", help="of a workbook (default: the largest)")
    group.add_argument("--encoding", metavar="NAME", help="such as cp1250 (default: detected)")
    group.add_argument("--count", metavar="COLUMN", help="it holds each row's number of cases")
    for option, name, meaning in (
        ("--missing", "TEXT", "it marks a missing value, as an empty cell and ? do"),
        ("--leave-out", "COLUMN", "do not use it"),
        ("--discrete", "COLUMN", "take its values as states"),
        ("--continuous", "COLUMN", "take its values as numbers"),
        ("--bins", "COLUMN=N", "put its numbers in N equally full bins"),
        ("--cuts", "COLUMN=A,B", "put its numbers in bins that start at A and B"),
    ):
        group.add_argument(option, action="append", default=[], metavar=name, help=meaning)


def read_data(
    options: Namespace,
    network: Network,
    only: Collection[str] | None = None,
    for_nodes: bool = False,
) -> Dataset:
    bins: dict[str, int | Sequence[float]] = {}
    binned = [text.rpartition("=")[0] for text in (*options.bins, *options.cuts)]
    if len(set(binned)) < len(binned):
        raise ModelError(f'--bins and --cuts name the column "{first_repeat(binned)}" twice.')
    for text in options.bins:
        name, _, number = text.rpartition("=")
        if not re.fullmatch(r"\s*[0-9]{1,9}\s*", number):
            raise ModelError(f'"--bins {text}" needs a column and a number, as in Age=4.')
        bins[name] = int(number)
    for text in options.cuts:
        name, _, cuts = text.rpartition("=")
        if not name:
            raise ModelError(f'"--cuts {text}" needs a column and cut points, as in Age=18,65.')
        bins[name] = [parse_number(cut) for cut in cuts.split(";" if ";" in cuts else ",")]
    lists = options.missing, options.leave_out, options.discrete, options.continuous
    with showing("Reading"):
        wishes = Wishes(
            options.sheet, options.count, bins, *lists, only, for_nodes, options.encoding
        )
        data, notes = load_data(options.data, network, wishes)
    tell(options.data, notes)
    return data
