"""Bayesian networks: build, load, query and save them. `python -m bneditor` opens the editor."""

from bneditor.api import (
    Blanket,
    change_kind,
    compare,
    d_connected_nodes,
    d_separated,
    discretise,
    from_networkx,
    markov_blanket,
    quiz,
    remove_nodes,
    to_networkx,
)
from bneditor.bundled import VERSION as __version__
from bneditor.data.auditing import Audit
from bneditor.data.fitting import Learned
from bneditor.data.independence import Outcome
from bneditor.data.prediction_result import Prediction
from bneditor.data.proposing import Proposal
from bneditor.errors import (
    ConversionWarning,
    CycleError,
    Error,
    FileError,
    ImpossibleEvidenceError,
    InexactEditError,
    ModelError,
    TooLargeError,
    UnknownNameError,
)
from bneditor.formats.files import load
from bneditor.inference.dependence import Verdict
from bneditor.inference.engine import Engine
from bneditor.inference.mixture import Mixture
from bneditor.inference.result import Explanation, Result
from bneditor.learning import (
    check_graph,
    citest,
    contingency,
    learn_graph,
    learn_tables,
    predict,
    read_data,
    sample,
    save_data,
)
from bneditor.model.builder import Builder
from bneditor.model.dataset import Dataset
from bneditor.model.snapshot import Model
from bneditor.reasoner import Reasoner
from bneditor.rendering import render, render_page, render_slides, render_worksheet
from bneditor.saving import save
from bneditor.teaching.comparison import Comparison
from bneditor.teaching.quiz.compose import Quiz

__all__ = [
    "Audit",
    "Blanket",
    "Builder",
    "Comparison",
    "ConversionWarning",
    "CycleError",
    "Dataset",
    "Engine",
    "Error",
    "Explanation",
    "FileError",
    "ImpossibleEvidenceError",
    "InexactEditError",
    "Learned",
    "Mixture",
    "Model",
    "ModelError",
    "Outcome",
    "Prediction",
    "Proposal",
    "Quiz",
    "Reasoner",
    "Result",
    "TooLargeError",
    "UnknownNameError",
    "Verdict",
    "__version__",
    "change_kind",
    "check_graph",
    "citest",
    "compare",
    "contingency",
    "d_connected_nodes",
    "d_separated",
    "discretise",
    "from_networkx",
    "learn_graph",
    "learn_tables",
    "load",
    "markov_blanket",
    "predict",
    "quiz",
    "read_data",
    "remove_nodes",
    "render",
    "render_page",
    "render_slides",
    "render_worksheet",
    "sample",
    "save",
    "save_data",
    "to_networkx",
]
