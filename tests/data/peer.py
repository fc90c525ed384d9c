"""What pyAgrum learns from a file. It is asked in a subprocess."""

import math

from tests.benchmarks.peers import answer_if_asked


def measure(job):
    import pyagrum as gum

    if "model" not in job:
        learner = gum.BNLearner(job["data"])
        learner.useNoPrior()
        learner.useScoreBIC()
        return learner.score(job["child"], job["parents"]) * math.log(2)
    template = gum.loadBN(job["model"])
    learner = gum.BNLearner(job["data"], template, ["?"])
    learner.useEMWithRateCriterion(1e-10)
    learner.useSmoothingPrior(1e-9)
    learned = learner.learnParameters(template)
    return {
        name: learned.cpt(name).reorganize([name, *parents[::-1]]).toarray().ravel().tolist()
        for name, parents in job["parents"].items()
    }


answer_if_asked(measure)
