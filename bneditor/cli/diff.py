"""Compare two models: nodes, arrows, tables, and whether the graphs are equivalent."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from bneditor.api import compare
from bneditor.cli.files import load
from bneditor.cli.options import add_json, report
from bneditor.teaching.comparison import TOLERANCE
from bneditor.teaching.plain import as_text
from bneditor.teaching.report import Report
from bneditor.teaching.topics.comparing import Sides, describe


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="FIRST", help="a model file")
    parser.add_argument("second", metavar="SECOND", help="another")
    parser.add_argument(
        "--tolerance",
        type=float,
        default=TOLERANCE,
        metavar="T",
        help=f"probabilities this close count as equal (default: {TOLERANCE:g})",
    )
    parser.add_argument(
        "--encoding", metavar="NAME", help="the text encoding of both files (default: detected)"
    )
    parser.add_argument("--second-encoding", metavar="NAME", help="that of SECOND, if it differs")
    add_json(parser)


def run(options: Namespace) -> None:
    paths = [options.first, options.second]
    first = load(options.first, options.encoding)
    second = load(options.second, options.second_encoding or options.encoding)
    found = compare(first, second, options.tolerance)

    def for_people() -> list[str]:
        names = [Path(path).name for path in paths]
        sides = Sides(*(f"in {name}" for name in (paths if names[0] == names[1] else names)))
        describe(found, first.network, sides, written := Report())
        return [as_text(written, first.network)]

    tables = {
        name: [difference._asdict() for difference in getattr(found, name)]
        for name in ("different_tables", "turned_tables")
    }
    report(options, asdict(found) | tables, for_people)
