"""List a node's Markov blanket by role."""

from argparse import ArgumentParser, Namespace

from bneditor.api import markov_blanket
from bneditor.cli.files import load
from bneditor.cli.options import add_model, report


def configure(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("node", metavar="X", help="a node")


def run(options: Namespace) -> None:
    found = markov_blanket(load(options.model, options.model_encoding), options.node)
    lines = [
        f"{role:12}{', '.join(names) or '(none)'}"
        for role, names in zip(("Parents:", "Children:", "Co-parents:"), found, strict=True)
    ]
    report(options, found._asdict(), lambda: lines)
