"""The options that give evidence."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from bneditor.errors import ModelError, counted
from bneditor.model.evidence import Named
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.notation import parse_weights

T = TypeVar("T")


class Findings(NamedTuple):
    observed: Named
    do: Named
    likelihood: dict[str, Sequence[float]]


def add_findings(parser: ArgumentParser) -> None:
    for flags, metavar, meaning in (
        (["-e", "--evidence"], "NODE=STATE", "observe a node; a continuous one takes a number"),
        (["--do"], "NODE=STATE", "set a node, cutting the arrows into it"),
        (["--likelihood"], "NODE=W1,W2", "weigh a node's states, in their order"),
    ):
        parser.add_argument(
            *flags, action="append", default=[], metavar=metavar, help=f"{meaning}; repeatable"
        )
    parser.add_argument(
        "--saved-evidence", action="store_true", help="start from the evidence saved in the file"
    )


def read_findings(model: Model, options: Namespace, note_unused: bool = True) -> Findings:
    network = model.network
    weights = [text.rpartition("=") for text in options.likelihood]
    if any(not name for name, _, _ in weights):
        raise ModelError("A likelihood is written NODE=W1,W2,… with one weight for each state.")
    given = Findings(
        _once([_split(network, text) for text in options.evidence]),
        _once([_split(network, text) for text in options.do]),
        _once(
            [
                (name if network.has_name(name) else name.strip(), parse_weights(text))
                for name, _, text in weights
            ]
        ),
    )
    if not options.saved_evidence:
        if model.evidence and note_unused:
            saved = counted(len(model.evidence), "finding")
            print(
                f"Not using the {saved} saved in the file; see --saved-evidence.", file=sys.stderr
            )
        return given
    named = {name for kind in given for name in kind}

    def kept(saved: dict[str, T]) -> dict[str, T]:
        return {name: value for name, value in saved.items() if name not in named}

    return Findings(
        {**kept(model.findings), **given.observed},
        {**kept(model.interventions), **given.do},
        {**kept(model.likelihoods), **given.likelihood},
    )


def _once[T](pairs: list[tuple[str, T]]) -> dict[str, T]:
    found: dict[str, T] = {}
    for node, value in pairs:
        if found.setdefault(node, value) != value:
            raise ModelError(f'"{node}" cannot be both "{found[node]}" and "{value}".')
    return found


def _split(network: Network, text: str) -> tuple[str, str]:
    """Both names may hold "=", so try each one as the separator."""
    splits = [(text[:at], text[at + 1 :]) for at, character in enumerate(text) if character == "="]
    if not splits:
        raise ModelError(f'Evidence is written NODE=STATE, but "{text}" has no "=".')
    for candidates in (splits, [(node.strip(), state.strip()) for node, state in splits]):
        known = [split for split in candidates if network.has_name(split[0])]
        matches = [(node, state) for node, state in known if state in network.named(node).states]
        if len(matches) > 1:
            raise ModelError(f'"{text}" could observe "{matches[0][0]}" or "{matches[1][0]}".')
        if matches:
            return matches[0]
    return (known or splits)[0]  # the engine names whichever part is unknown
