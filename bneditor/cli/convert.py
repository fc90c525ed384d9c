"""Write a model in the format that OUT's extension names."""

from argparse import ArgumentParser, Namespace

from bneditor.cli.files import load, save
from bneditor.cli.options import add_model_encoding
from bneditor.formats.files import NATIVE_SUFFIX, WRITTEN


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="IN", help="a model file, in any known format")
    add_model_encoding(parser)
    parser.add_argument(
        "target",
        metavar="OUT",
        help=f"a name ending in one of {' '.join([NATIVE_SUFFIX, *WRITTEN])}",
    )


def run(options: Namespace) -> None:
    save(load(options.source, options.model_encoding), options.target)
