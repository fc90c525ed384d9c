"""Explain a verdict or a number in words."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter

from bneditor.cli.files import load
from bneditor.cli.findings import add_findings, read_findings
from bneditor.cli.options import add_model_encoding
from bneditor.errors import ModelError
from bneditor.reasoner import Reasoner
from bneditor.teaching.catalogue import TOPICS


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model file")
    add_model_encoding(parser)
    parser.add_argument("topic", metavar="TOPIC", help="one of those below, or latex")
    parser.add_argument("nodes", nargs="*", default=[], metavar="NODE", help="as the topic needs")
    for side in "xy":
        parser.add_argument(
            f"-{side}",
            action="append",
            default=[],
            metavar="NODE",
            help=f"add to the set {side.upper()}",
        )
    parser.add_argument("--state", help="the first node's state to tell about (default: its first)")
    parser.add_argument("--last", metavar="NODE", help="for changes: the newest finding's node")
    add_findings(parser)
    parser.formatter_class = RawDescriptionHelpFormatter
    parser.epilog = "topics:\n" + "\n".join(
        f"  {' '.join([topic.key, *topic.roles]).replace('From', 'X'):22}{topic.title}"
        for topic in TOPICS.values()
    )


def run(options: Namespace) -> None:
    if options.topic == "map":  # it has one set of nodes, and no second
        options.nodes, options.x = [], options.nodes + options.x
    if len(options.nodes) > 2:
        raise ModelError("A topic takes at most two nodes. Add to the sets with -x and -y.")
    model = load(options.model, options.model_encoding)
    observed, do, likelihood = read_findings(model, options)
    reasoner = Reasoner(model, observed, do=do, likelihood=likelihood)
    x, y = options.nodes[:1] + options.x, options.nodes[1:] + options.y
    if options.topic == "latex":
        if x or y or options.state or options.last or observed or do or likelihood:
            raise ModelError('The topic "latex" takes no nodes, states or findings.')
        print(reasoner.latex())
        return
    print(reasoner.explain(options.topic, x, y, state=options.state, last=options.last))
