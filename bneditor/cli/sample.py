"""Draw cases from a model into a CSV file."""

import secrets
import sys
from argparse import ArgumentParser, Namespace

from bneditor.cli.files import load, showing, tell
from bneditor.cli.findings import add_findings, read_findings
from bneditor.cli.options import add_model_encoding
from bneditor.data.sampling import sample_notes, sample_parts
from bneditor.formats.overwrite import check_not_input
from bneditor.formats.sheets.writing import write_cases
from bneditor.model.evidence import resolve


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model file")
    add_model_encoding(parser)
    parser.add_argument("out", metavar="OUT.csv", help="a name ending in .csv or .tsv")
    parser.add_argument("-n", type=int, required=True, metavar="N", help="the number of cases")
    parser.add_argument("--seed", type=int, metavar="S", help="the same seed gives the same cases")
    add_findings(parser)


def run(options: Namespace) -> None:
    check_not_input(options.out, options.model)
    model = load(options.model, options.model_encoding)
    evidence = resolve(model.network, *read_findings(model, options))
    seed = secrets.randbelow(10**9) if options.seed is None else options.seed
    with showing("Sampling"):
        write_cases(sample_parts(model.network, options.n, seed, evidence), options.out)
    tell(options.model, sample_notes(model))
    if options.seed is None:
        print(f"To draw these cases again, give --seed {seed}.", file=sys.stderr)
