"""List the independencies of a graph that data reject."""

from argparse import ArgumentParser, Namespace

from bneditor.cli.data import add_data, read_data
from bneditor.cli.files import load, showing, tell
from bneditor.cli.options import add_model, report
from bneditor.data.independence import LEVEL
from bneditor.data.matching import unpaired
from bneditor.learning import check_graph
from bneditor.teaching.plain import as_text
from bneditor.teaching.topics.audit import describe


def configure(parser: ArgumentParser) -> None:
    add_model(parser, has_data=True)
    add_data(parser)
    parser.add_argument("--level", type=float, default=LEVEL, help="of all the tests together")


def run(options: Namespace) -> None:
    model = load(options.model, options.model_encoding)
    data = read_data(options, model.network, for_nodes=True)
    with showing("Testing"):
        found = check_graph(model, data, options.level)
    tell(options.data, unpaired(model.network, data).notes)
    rejected = [
        {"x": x, "y": y, "given": given, **outcome._asdict(), "corrected": corrected}
        for x, y, given, outcome, corrected in found.rejected
    ]
    fields = {"tests": len(found.claims), "untested": found.untested, "rejected": rejected}
    report(options, fields, lambda: [as_text(describe(found, model.network, None), model.network)])
