"""Test whether two columns of data are independent, given others."""

from argparse import ArgumentParser, Namespace

from bneditor.cli.data import add_data, read_data
from bneditor.cli.options import add_json, report
from bneditor.learning import citest
from bneditor.model.network import Network
from bneditor.teaching.plain import as_text
from bneditor.teaching.topics.counts import Question, describe


def configure(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("x", metavar="X", help="a column")
    parser.add_argument("y", metavar="Y", help="another column")
    parser.add_argument(
        "--given", action="append", default=[], metavar="Z", help="a column to split by; repeatable"
    )
    add_json(parser)


def run(options: Namespace) -> None:
    x, y, given = options.x, options.y, options.given
    data = read_data(options, Network(), [x, y, *given])
    report(
        options,
        citest(data, x, y, given)._asdict(),
        lambda: [as_text(describe(data, Question(x, y, tuple(given))), Network())],
    )
