"""Searching, EM and sampling beside pyAgrum, and a million rows.

python -m tests.benchmarks.learning [NETWORK...]
"""

import random
import statistics
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

import bneditor
from bneditor.data.batches import Layout
from bneditor.data.expectation import Posterior
from bneditor.data.matching import align
from bneditor.data.scores import Scorer
from tests.benchmarks import generated, peers
from tests.cases import with_gaps
from tests.shared import BNLEARN

CASES, EM_CASES, GAPS = 20_000, 2000, 0.1
SAMPLES = 8
NETWORKS = ["alarm", "hailfinder", "andes", "child"]
LEAST_NODES = 30  # below this, both searches take hundredths of a second


def best_time(work, turns=3):
    times = []
    for _ in range(turns):
        start = time.perf_counter()
        outcome = work()
        times.append(time.perf_counter() - start)
    return min(times), outcome


def ours(job):
    model = bneditor.load(job["model"])
    if job["task"] == "sample":
        return best_time(lambda: bneditor.save_data(bneditor.sample(model, CASES), job["data"]))
    if job["task"] == "large":
        loading, data = best_time(lambda: bneditor.read_data(job["data"]), 1)
        learning, _ = best_time(lambda: bneditor.learn_graph(data), 1)
        return loading, learning, peers.megabytes()
    data = bneditor.read_data(job["data"], model)
    if job["task"] == "em":
        seconds, found = best_time(lambda: bneditor.learn_tables(model, data, 0.01))
        bneditor.save(found.model, job["out"])
        return seconds, len(found.log_likelihoods)
    seconds, found = best_time(lambda: bneditor.learn_graph(data, method=job["task"]), job["turns"])
    return seconds, {name: found.model.parents(name) for name in found.model.names}


def theirs(job):
    import pyagrum as gum

    network = gum.loadBN(job["model"])
    if job["task"] == "sample":

        def sample():
            generator = gum.BNDatabaseGenerator(network)
            generator.drawSamples(CASES)
            generator.toCSV(job["data"])

        return best_time(sample)
    learner = gum.BNLearner(job["data"], network, ["", "?"])
    learner.setNumberOfThreads(job["threads"])
    if job["task"] == "em":
        learner.useEM(1e-4)
        learner.useSmoothingPrior(0.01)
        seconds, learned = best_time(lambda: learner.learnParameters(network.dag()), 1)
        gum.saveBN(learned, job["out"])
        return seconds, learner.EMnbrIterations()
    learner.useGreedyHillClimbing()
    learner.useScoreBIC()
    learner.useNoPrior()
    seconds, dag = best_time(learner.learnDAG, job["turns"])  # ours learns the tables as well
    name = learner.nameFromId
    return seconds, {name(node): [*map(name, dag.parents(node))] for node in dag.nodes()}


def measure(job):
    warnings.simplefilter("ignore")
    return (theirs if "threads" in job else ours)(job)


def ask(**job):
    return peers.ask("tests.benchmarks.learning", job, may_fail="threads" in job)


def ask_peer(**job):
    """The quicker of one thread and two."""
    answers = filter(None, (ask(**job, threads=threads) for threads in (1, 2)))
    return min(answers, key=lambda answer: answer[0], default=None)


def searching(model, files, rng):
    """Over several samples, since where a climb ends is partly luck."""
    ratios, leads, margins, times, thorough = [], [], [], [], []
    for _ in range(SAMPLES if len(model.names) < 100 else 2):
        data = bneditor.sample(model, CASES, rng.randrange(10**9))
        # In a random order, so that neither search profits from parents coming first.
        data = bneditor.Dataset(tuple(rng.sample(data.columns, len(data.columns))))
        bneditor.save_data(data, files["data"])
        scorer = Scorer(data.columns, None)

        def bic(graph, data=data, scorer=scorer):
            return scorer.total([frozenset(map(data.names.index, graph[n])) for n in data.names])

        job = {**files, "task": "hill-climbing", "turns": 3 if len(model.names) < 100 else 1}
        (seconds, climbed), peer = ask(**job), ask_peer(**job)
        longer, searched = ask(**files, task="tabu", turns=1)
        truth = bic({name: model.parents(name) for name in model.names})
        times.append(seconds)
        thorough.append(longer)
        margins.append(100 * (bic(searched) - truth) / -truth)
        if peer:
            ratios.append(peer[0] / seconds)
            leads.append(bic(climbed) - bic(peer[1]))
    compared = "no answer | |"
    if ratios:
        level = f"{sum(lead > -1e-6 for lead in leads)} of {len(leads)}"
        compared = f"{statistics.median(ratios):.1f} | {statistics.mean(leads):+,.0f} | {level}"
    line = f"{statistics.median(times):.3f} | {compared} | {statistics.median(thorough):.1f}"
    met = min(margins) > -0.2
    if ratios and len(model.names) >= LEAST_NODES:
        met &= statistics.median(ratios) >= 2 and sum(leads) >= 0
    return f"{line} | {min(margins):+.2f}%", met


def log_likelihood(path, data):
    network = bneditor.load(path).network
    batches = Layout(network, [*network.nodes], align(network, data)).batches()
    return sum(Posterior(batch, network.nodes).expectation().log_likelihood for batch in batches)


def em_and_sampling(model, files, rng):
    data = with_gaps(bneditor.sample(model, EM_CASES, rng.randrange(10**9)), GAPS)
    bneditor.save_data(data, files["data"])
    lines = [line.split(",") for line in Path(files["data"]).read_text().splitlines()]
    Path(files["data"]).write_text("".join(",".join(c or "?" for c in row) + "\n" for row in lines))
    seconds, _ = ask(**files, task="em")
    likelihood, peer = log_likelihood(files["out"], data), ask_peer(**files, task="em")
    em = "over 60 s |"
    if peer:
        em = f"{peer[0] / seconds:.0f} | {likelihood - log_likelihood(files['out'], data):+.1f}"
    drawing = ask(**files, task="sample")[0]
    ratio = ask(**files, task="sample", threads=1)[0] / drawing
    met = ratio >= 2 and (peer[0] if peer else peers.SECONDS) >= 2 * seconds
    return f"{seconds:.2f} | {em} | {drawing:.3f} | {ratio:.1f}", met


def forty_columns(rng, continuous):
    builder = bneditor.Builder()
    for at in range(40):
        parents = [f"C{each}" for each in rng.choice(at, min(at, 2), replace=False)] if at else []
        if continuous:
            weights = {parent: rng.uniform(-0.7, 0.7) for parent in parents}
            builder.add(f"C{at}", parents=parents, gaussian={"sd": 1, "weights": weights})
        else:
            rows = rng.dirichlet([1, 1, 1], 3 ** len(parents))
            builder.add(f"C{at}", ["low", "medium", "high"], parents, rows)
    return builder.build()


def large(files, seed):
    met = True
    for kind in ("states", "numbers"):
        model, times = forty_columns(np.random.default_rng(seed), kind == "numbers"), []
        bneditor.save(model, path := files["model"] + ".json")
        for rows in (100_000, 1_000_000):
            bneditor.save_data(bneditor.sample(model, rows, seed), files["data"])
            *seconds, megabytes = ask(model=path, data=files["data"], task="large")
            times.append(sum(seconds))
            print(f"| {kind} | {rows:,} | {seconds[0]:.1f} | {seconds[1]:.1f} | {megabytes:.0f} |")
        met &= megabytes < 1024 and times[1] < 13 * times[0]
    return met


def main(names):
    seed, met = random.randrange(10**6), True
    print(f"seed {seed}")
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        files = {"model": "model.bif", "data": "cases.csv", "out": "out.bif"}
        files = {key: f"{folder}/{name}" for key, name in files.items()}
        for part, header in (
            (
                searching,
                "climb s | ratio | mean BIC lead | as good | default s | on the truth",
            ),
            (em_and_sampling, "EM s | ratio | log-likelihood lead | sampling s | ratio"),
        ):
            print(f"\n| network | {header} |\n|---" + "|--:" * (header.count("|") + 1) + "|")
            for name in names or NETWORKS:
                bneditor.save(
                    model := generated.plain(bneditor.load(BNLEARN / f"{name}.bif")), files["model"]
                )
                line, good = part(model, files, random.Random(seed))
                print(f"| {name} | {line} |", flush=True)
                met &= good
        print("\n| 40 columns of | rows | load s | learn s | MB |\n|---|--:|--:|--:|--:|")
        met &= large(files, seed)
    sys.exit(not met)


if __name__ == "__main__":
    peers.answer_if_asked(measure)
    main(sys.argv[1:])
