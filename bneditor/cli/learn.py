"""Learn tables for a graph, or a graph and its tables, from data."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from bneditor.cli.data import add_data, read_data
from bneditor.cli.files import load, save, showing, tell
from bneditor.cli.options import add_json, add_model_encoding, report
from bneditor.data.proposing import Proposal
from bneditor.data.searching import Method
from bneditor.errors import ModelError, counted, located
from bneditor.formats.files import check_output_suffix
from bneditor.formats.overwrite import check_not_input, is_same_file
from bneditor.learning import learn_graph, learn_tables
from bneditor.model.snapshot import Model
from bneditor.teaching.plain import as_text
from bneditor.teaching.redaction import describe_unsaved_rows, prepare_for_saving
from bneditor.teaching.topics.proposal import describe

_OF_THE_GRAPH = ("method", "score", "target", "required", "forbidden", "level", "prior_cases")


def configure(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("out", metavar="OUT", help="the model to write, in any format")
    parser.add_argument("--structure", metavar="MODEL", help="keep this model's graph")
    add_model_encoding(parser, has_data=True)
    parser.add_argument("--pseudocount", type=float, default=0, metavar="A", help="for each cell")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="(default: 0)")
    parser.add_argument("--keep-data", action="store_true", help="save the cases in the model")
    add_json(parser)
    group = parser.add_argument_group("learning the graph")
    group.add_argument("--method", help=f"{', '.join(Method)} (default: {Method.TABU})")
    group.add_argument("--score", help="bic or bdeu (default: bic)")
    group.add_argument("--target", metavar="COLUMN", help="the class of naive-bayes and tan")
    for option, name in (("--require", "required"), ("--forbid", "forbidden")):
        group.add_argument(
            option, dest=name, nargs=2, action="append", metavar=("FROM", "TO"), help="an arrow"
        )
    group.add_argument("--level", type=float, help="of the tests of pc (default: 0.05)")
    group.add_argument("--prior-cases", type=float, metavar="N", help="of bdeu (default: 1)")


def _omit_structure_rows(model: Model, options: Namespace) -> Model:
    """Rows in the file of --structure stay in that file, and are not copied to another."""
    data = model.data
    if not data or data.is_typed:
        return model
    if is_same_file(options.out, options.structure):
        return model
    tell(options.out, [describe_unsaved_rows(data)])
    return prepare_for_saving(replace(model, data=replace(data, private=True)))


def run(options: Namespace) -> None:
    how = {key: given for key in _OF_THE_GRAPH if (given := getattr(options, key)) is not None}
    if how and options.structure:
        raise ModelError("--structure keeps a graph, so it takes no option for learning one.")
    if options.model_encoding and not options.structure:
        raise ModelError("--model-encoding is for the file of --structure, which is not given.")
    check_output_suffix(options.out)  # a wrong name is refused before the long work
    if not (options.structure and is_same_file(options.structure, options.data)):
        check_not_input(options.out, options.data)  # `save` checks the file of --structure
    model = load(options.structure, options.model_encoding) if options.structure else Model()
    data = read_data(options, model.network, for_nodes=bool(options.structure))
    if options.keep_data:
        with located("--keep-data"):
            data = data.include()
    with showing("Learning"):
        found = (
            learn_tables(model, data, options.pseudocount, seed=options.seed)
            if options.structure
            else learn_graph(data, pseudocount=options.pseudocount, seed=options.seed, **how)
        )
    tell(options.data, found.notes)
    if options.keep_data:
        save(replace(found.model, data=data), options.out)
    else:
        save(_omit_structure_rows(found.model, options), options.out)
    network = found.model.network
    arrows = [network.names(arrow) for arrow in network.dag.arrows()]
    fields = {"cases": data.cases, "nodes": len(network), "arrows": arrows}
    lines = [f"Learned {counted(len(network), 'node')} from {counted(data.cases, 'case')}."]
    if isinstance(found, Proposal):
        fields |= {"unoriented": found.unoriented, "score": found.score}
        lines.append(as_text(describe(found, how.get("score", "BIC"), None), network))
    report(options, fields, lambda: lines)
