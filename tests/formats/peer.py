"""Run in a subprocess: a peer reads our files, and writes its own."""

import itertools
import warnings

from tests.benchmarks import peers


def pyagrum_answers(path, evidence, again):
    import pyagrum

    network = pyagrum.loadBN(path)
    engine = pyagrum.LazyPropagation(network)
    engine.setEvidence(evidence)
    for target in again:
        pyagrum.saveBN(network, target)
    return {name: engine.posterior(name).tolist() for name in network.names()}


def pgmpy_answers(path, evidence, again):
    from pgmpy import readwrite
    from pgmpy.inference import VariableElimination

    def tool(name, job):
        kind = name.rpartition(".")[2].upper().replace("BIFXML", "XMLBIF")
        return getattr(readwrite, kind + job)

    network = tool(path, "Reader")(path).get_model()
    for target in again:
        tool(target, "Writer")(network).write(target)
    engine = VariableElimination(network)
    states = {name: network.states[name][state] for name, state in evidence.items()}
    return {
        name: engine.query([name], states, show_progress=False).values.tolist()
        for name in network.nodes
        if name not in evidence
    }


def measure(job):
    warnings.simplefilter("ignore")
    answers = {"pyagrum": pyagrum_answers, "pgmpy": pgmpy_answers}[job["peer"]]
    return list(itertools.starmap(answers, job["files"]))


if __name__ == "__main__":
    peers.answer_if_asked(measure)
