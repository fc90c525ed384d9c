"""Print seeded questions about a network, and then their answers."""

import json
import sys
from argparse import ArgumentParser, Namespace, _ActionsContainer
from textwrap import indent

from bneditor.api import quiz
from bneditor.cli.files import load
from bneditor.cli.options import add_model, report
from bneditor.errors import listing
from bneditor.formats import native
from bneditor.teaching.plain import as_text
from bneditor.teaching.quiz.question import Kind


def add_quiz_options(parser: _ActionsContainer) -> None:
    parser.add_argument("--seed", type=int, metavar="S", help="picks the questions (default: 1)")
    parser.add_argument("--kind", action="append", choices=[*map(str, Kind)], help="repeatable")
    parser.add_argument(
        "--about", action="append", metavar="NODE", help="ask only about these nodes; repeatable"
    )


def configure(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("-n", type=int, default=10, help="how many questions (default: 10)")
    add_quiz_options(parser)


def run(options: Namespace) -> None:
    seed = 1 if options.seed is None else options.seed
    made = quiz(
        load(options.model, options.model_encoding),
        options.n,
        seed,
        options.kind,
        options.about or (),
    )
    network = made.model.network
    arrows = [network.names(arrow) for arrow in network.dag.arrows()]
    for note in made.shortfall(options.n):
        print(note, file=sys.stderr)

    def for_people() -> list[str]:
        subject = "A piece of the network, taken by itself" if made.is_piece else "The graph"
        lines = [f"{subject}: {'; '.join(map(' → '.join, arrows))}"]
        lines += (f"\n{as_text(table, network)}" for table in made.tables())
        for number, question in enumerate(made.questions, 1):
            lines += [
                "",
                f"{number}. {question.text}",
                *(f"   ({i}) {c}" for i, c in enumerate(question.choices, 1)),
            ]
        lines += ["", "Answers:"]
        for number, question in enumerate(made.questions, 1):
            lines += [f"{number}. {listing(question.answer)}", indent(question.explanation, "   ")]
        return lines

    fields = ("kind", "text", "choices", "answer", "explanation", "tests")
    questions = [{name: getattr(each, name) for name in fields} for each in made.questions]
    report(
        options,
        {
            "seed": seed,
            "piece": made.is_piece,
            "model": json.loads(native.write(made.model)),
            "questions": questions,
        },
        for_people,
    )
