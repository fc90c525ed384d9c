"""What the commands that report on a model have in common."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable


def add_model(parser: ArgumentParser, has_data: bool = False) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model file")
    add_model_encoding(parser, has_data)
    add_json(parser)


def add_model_encoding(parser: ArgumentParser, has_data: bool = False) -> None:
    """In a command that also reads DATA (`has_data`), --encoding is the data's."""
    parser.add_argument(
        "--model-encoding" if has_data else "--encoding",
        dest="model_encoding",
        metavar="NAME",
        help="the model file's text encoding, such as cp1250 (default: detected)",
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")


def report(options: Namespace, data: object, for_people: Callable[[], list[str]]) -> None:
    print(json.dumps(data) if options.json else "\n".join(for_people()))
