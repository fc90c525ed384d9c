"""Count a model's nodes, arrows and parameters."""

from argparse import ArgumentParser, Namespace

from bneditor.cli.files import load
from bneditor.cli.options import add_model, report


def configure(parser: ArgumentParser) -> None:
    add_model(parser)


def run(options: Namespace) -> None:
    model = load(options.model, options.model_encoding)
    network = model.network
    facts = {
        "title": model.title,
        "author": model.author,
        "nodes": len(network),
        "continuous": len(network.continuous(network.nodes)),
        "arrows": network.arrow_count,
        "parameters": network.parameter_count,
        "most_parents": max((len(node.parents) for node in network), default=0),
        "most_states": max((len(node.states) for node in network), default=0),
        "rows_not_set": sum(
            int(node.distribution.unset_rows.sum())
            for node in network
            if node.distribution.has_unset
        ),
        "saved_findings": len(model.evidence),
        "lesson_steps": len(model.lesson),
    }
    lines = [
        f"{key.replace('_', ' ').capitalize() + ':':16}{value}"
        for key, value in facts.items()
        if value != ""
    ]
    report(options, facts, lambda: lines)
