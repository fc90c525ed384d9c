"""Clicks and first answers beside pyAgrum's best engine.

A click adds, changes or retracts one finding, and reads every posterior.

python -m tests.benchmarks.clicks [NETWORK...]
"""

import random
import statistics
import sys
import tempfile
import time

import numpy as np

import bneditor
from bneditor.editing.tables import enter_rows
from tests.benchmarks import generated, peers
from tests.shared import BNLEARN, bnlearn_names

TARGET, LEAST = 20, 3
SEQUENCES, CLICKS, MOST_FINDINGS = 4, 20, 10
PATIENCE = 4  # seconds of a peer's clicks, after which the engines are compared on those
GENERATED = {
    "grid 12×12": lambda seed: generated.grid(12, seed),
    "polytree": lambda seed: generated.polytree(500, seed),
    "dense layers": lambda seed: generated.layers(10, 6, seed),
    "naive Bayes": lambda seed: generated.naive_bayes(2000, seed),
    "chain": lambda seed: generated.chain(10_000, seed),
}


def ours(path):
    model = bneditor.load(path)
    engine, names, evidence = bneditor.Engine(model), model.names, {}

    def click(changes):
        for name, state in changes:
            evidence.pop(name, None)
            evidence.update({name: state} if state else {})
        result = engine.query(evidence)
        return [result[name] for name in names]

    return names, click, list


def peer(path, engine_name, threads):
    import pyagrum

    network = pyagrum.loadBN(path)
    engine = getattr(pyagrum, engine_name)(network)
    engine.setNumberOfThreads(threads)
    ids = sorted(network.nodes())

    def click(changes):
        for name, state in changes:
            if state is None:
                engine.eraseEvidence(name)
            else:
                enter = engine.chgEvidence if engine.hasEvidence(name) else engine.addEvidence
                enter(name, network.variable(name).index(state))
        engine.makeInference()
        return [engine.posterior(node) for node in ids]

    return [network.variable(node).name() for node in ids], click, lambda tensor: tensor.tolist()


def edit_seconds(path):
    """From a model with one row changed to every posterior."""
    model, rng, times = bneditor.load(path), random.Random(0), []
    engine, names = bneditor.Engine(model), model.names
    engine.query(evidence := first_case(model))
    for node in rng.choices([each for each in model.network if each.name not in evidence], k=30):
        row = 0.9 * model.network[node.id].distribution.rows[0] + 0.1 / len(node.states)
        model, _ = enter_rows(model, node.id, {0: tuple(row / row.sum())})
        start = time.perf_counter()
        engine.update(model)
        result = engine.query(evidence)
        [result[name] for name in names]
        times.append(time.perf_counter() - start)
    return statistics.mean(times)


def first_case(model):
    columns = random.Random(0).sample(bneditor.sample(model, 1).columns, MOST_FINDINGS // 2)
    return {column.name: column.cells()[0] for column in columns}


def measure(job):
    if job["peer"]:
        import pyagrum  # noqa: F401  (importing is not part of the first answer)
    start = time.perf_counter()
    names, click, as_list = peer(job["path"], *job["peer"]) if job["peer"] else ours(job["path"])
    click([])
    first, times, answer = time.perf_counter() - start, [], None
    for sequence in job["sequences"]:
        for change in sequence:
            if job["peer"] and sum(times) > PATIENCE and answer:
                break
            start = time.perf_counter()
            posteriors = click([change])
            times.append(time.perf_counter() - start)
            if len(times) == 5:
                answer = dict(zip(names, map(as_list, posteriors), strict=True))
        else:
            click([(name, None) for name, state in dict(sequence).items() if state])
    megabytes = peers.megabytes()
    edit = None if job["peer"] else edit_seconds(job["path"])
    return {"first": first, "times": times, "answer": answer, "MB": megabytes, "edit": edit}


def random_clicks(engine, model, rng):
    """Each state is drawn from its posterior, so that the evidence is never impossible."""
    evidence, clicks = {}, []
    while len(clicks) < CLICKS:
        kind = rng.choice(["add", "add", "change", "retract"]) if evidence else "add"
        if kind == "add" and len(evidence) < MOST_FINDINGS:
            name = rng.choice([name for name in model.names if name not in evidence])
        else:
            name = rng.choice([*evidence])
        rest = {other: state for other, state in evidence.items() if other != name}
        state = None
        if kind != "retract":
            weights = engine.query(rest)[name] * [
                s != evidence.get(name) for s in model.states(name)
            ]
            if weights.sum() < 1e-6:
                continue
            [state] = rng.choices(model.states(name), weights)
        evidence = rest | ({name: state} if state else {})
        clicks.append((name, state))
    return clicks


def ask(path, sequences, *peer):
    job = {"path": str(path), "sequences": sequences, "peer": peer}
    return peers.ask("tests.benchmarks.clicks", job, may_fail=bool(peer))


def compare(name, path, rng):
    """Prints a row, and gives the ratios of a click, a first answer and an edit."""
    model = bneditor.load(path)
    engine = bneditor.Engine(model)
    sequences = [random_clicks(engine, model, rng) for _ in range(SEQUENCES)]
    mine, theirs = ask(path, sequences), []
    for kind in ("LazyPropagation", "ShaferShenoyInference"):
        if alone := ask(path, sequences, kind, 1):
            theirs += filter(None, [alone, ask(path, sequences, kind, 2)])
    for node, values in theirs[0]["answer"].items() if theirs else ():
        assert np.allclose(values, mine["answer"][node], atol=1e-4), f"{name}: {node} differs"
    click = min(
        (sum(t["times"]) / sum(mine["times"][: len(t["times"])]) for t in theirs), default=None
    )
    first = min((each["first"] / mine["first"] for each in theirs), default=None)
    mean = statistics.mean(mine["times"])
    ratios = [f"{ratio:.1f}" if ratio else "no answer" for ratio in (click, first)]
    cells = [
        f"{mean * 1e3:.3g}",
        ratios[0],
        f"{mine['edit'] * 1e3:.3g}",
        f"{mine['first']:.2f}",
        ratios[1],
    ]
    print(f"| {name} | {len(model.names):,} | {' | '.join(cells)} | {mine['MB']:.0f} |", flush=True)
    return click, first if len(model.names) >= 100 else None, mine["edit"] / mean, mine["MB"]


def readable(name, folder):
    """pyAgrum's reader refuses the names of child's states."""
    if name != "child":
        return BNLEARN / f"{name}.bif"
    bneditor.save(
        generated.plain(bneditor.load(BNLEARN / "child.bif")), path := f"{folder}/child.bif"
    )
    return path


def summarise(title, rows):
    clicks, firsts, edits, megabytes = (
        [*filter(None, column)] for column in zip(*rows, strict=True)
    )
    click, first, edit = (
        statistics.geometric_mean(each or [1]) for each in (clicks, firsts, edits)
    )
    print(
        f"{title}: a click {click:.1f} (least {min(clicks, default=0):.1f}), the first answer "
        f"{first:.2f}; an edit costs {edit:.2f} clicks"
    )
    return (
        click >= TARGET and min(clicks, default=0) >= LEAST and first >= 1 and max(megabytes) < 1024
    )


def main(names):
    import pyagrum

    rng = random.Random(seed := random.randrange(10**6))
    print(f"pyAgrum {pyagrum.__version__}, seed {seed}\n")
    print("| network | nodes | click ms | ratio | edit ms | first answer s | ratio | MB |")
    print("|---" + "|--:" * 7 + "|")
    rows = {"Public": [], "Generated": []}
    with tempfile.TemporaryDirectory() as folder:
        for name in names or [*bnlearn_names(), *GENERATED]:
            if name in GENERATED:
                bneditor.save(GENERATED[name](seed), path := f"{folder}/generated.bif")
                rows["Generated"].append(compare(name, path, rng))
            elif len(bneditor.load(path := readable(name, folder)).names) >= 20:
                rows["Public"].append(compare(name, path, rng))
    met = [summarise(title, each) for title, each in rows.items() if each]
    sys.exit(not all(met))


if __name__ == "__main__":
    peers.answer_if_asked(measure)
    main(sys.argv[1:])
