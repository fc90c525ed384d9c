"""Turn a continuous node into one with a state for each bin."""

import sys
from argparse import ArgumentParser, Namespace

from bneditor.api import discretise
from bneditor.cli.files import load, save
from bneditor.cli.options import add_model_encoding
from bneditor.errors import listing


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model file")
    add_model_encoding(parser)
    parser.add_argument("node", metavar="NODE", help="a continuous node")
    parser.add_argument("target", metavar="OUT", help="a name ending in .json")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--bins", type=int, default=4, help="equally likely ones (default: 4)")
    how.add_argument("--cut", type=float, action="append", metavar="X", help="repeatable")


def run(options: Namespace) -> None:
    model = load(options.model, options.model_encoding)
    binned = discretise(model, options.node, sorted(options.cut or ()) or options.bins)
    save(binned, options.target)
    changed = [name for name in model.names if model.states(name) != binned.states(name)]
    if changed[1:]:
        print(
            f"With its continuous ancestors, that discretises {listing(changed)}.", file=sys.stderr
        )
