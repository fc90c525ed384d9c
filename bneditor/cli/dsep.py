"""Say whether two nodes are d-separated, and by which paths not."""

from argparse import ArgumentParser, Namespace

from bneditor.api import d_separated
from bneditor.cli.files import load
from bneditor.cli.options import add_model, report
from bneditor.errors import listing
from bneditor.reasoner import Reasoner
from bneditor.teaching.topics.paths import MOST_PATHS


def configure(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("x", metavar="X", help="a node")
    parser.add_argument("y", metavar="Y", help="another node")
    parser.add_argument(
        "--given", action="append", default=[], metavar="Z", help="an observed node; repeatable"
    )


def run(options: Namespace) -> None:
    model, x, y = load(options.model, options.model_encoding), options.x, options.y
    separated = d_separated(model, x, y, options.given)
    # Only which nodes are given matters to the graph, not their states.
    reasoner = Reasoner(model, {name: (model.states(name) or [0.0])[0] for name in options.given})
    paths = reasoner.paths(x, y)
    separator = reasoner.separator(x, y)

    def for_people() -> list[str]:
        verdict = "d-separated" if separated else "d-connected"
        meaning = (
            "they are independent, whatever the tables hold"
            if separated
            else "the graph allows them to be dependent"
        )
        lines = [
            f"{x} and {y} are {verdict} given {listing(options.given) or 'nothing'}: {meaning}."
        ]
        if not separated:
            lines.append(
                f"Adding {listing(separator)} would separate them."
                if separator
                else "No further node that is not latent would separate them."
            )
        for path in paths:
            lines += [
                f"  {path.text}  [{'open' if path.open else 'blocked'}]",
                f"    {path.reason}",
            ]
        return lines + [f"At most {MOST_PATHS} paths are listed."] * (len(paths) == MOST_PATHS)

    listed = [{"nodes": path.nodes, "open": path.open, "reason": path.reason} for path in paths]
    report(options, {"separated": separated, "paths": listed, "separator": separator}, for_people)
