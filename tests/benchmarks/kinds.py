"""Gaussian networks beside pgmpy, a drag on a curve, and a noisy-OR beside plain networks.

python -m tests.benchmarks.kinds
"""

import random
import statistics
import sys
import time

import numpy as np

import bneditor
from tests.benchmarks import peers

TARGET = 10
FRAME_MS = 16
SEQUENCES = 10
ROUNDS = 3
CLICKS = 10
CAUSES = 40


def random_equations(size, seed):
    """Up to three parents among the 20 nodes before, so that all form one connected group."""
    rng = random.Random(seed)
    for index in range(size):
        earlier = range(max(0, index - 20), index)
        parents = rng.sample(earlier, min(len(earlier), rng.randint(1, 3)))
        weights = {f"N{parent}": rng.uniform(-0.8, 0.8) for parent in parents}
        yield (
            f"N{index}",
            {"intercept": rng.gauss(0, 2), "weights": weights, "sd": rng.uniform(0.5, 2)},
        )


def gaussian_model(size, seed):
    builder = bneditor.Builder()
    for name, equation in random_equations(size, seed):
        builder.add(name, parents=list(equation["weights"]), gaussian=equation)
    return builder.build()


def ours(size, seed):
    model = gaussian_model(size, seed)
    engine, names = bneditor.Engine(model), model.names

    def click(evidence):
        result = engine.query(evidence)
        return {name: ((each := result[name]).mean, each.sd) for name in names}

    return click


def pgmpy(size, seed):
    import pandas
    from pgmpy.factors.continuous import LinearGaussianCPD
    from pgmpy.models import LinearGaussianBayesianNetwork

    network = LinearGaussianBayesianNetwork()
    for name, equation in random_equations(size, seed):
        weights = equation["weights"]
        network.add_node(name)
        network.add_edges_from((parent, name) for parent in weights)
        beta = [equation["intercept"], *weights.values()]
        network.add_cpds(LinearGaussianCPD(name, beta, equation["sd"], list(weights)))

    def click(evidence):
        names, means, covariance = network.predict_probability(pandas.DataFrame([evidence]))
        sds = np.sqrt(covariance.diagonal())
        return dict(zip(names, zip(means[0].tolist(), sds.tolist(), strict=True), strict=True))

    return click


def timed_clicks(click, sequences):
    times = []
    for sequence in sequences:
        for count in range(1, len(sequence) + 1):
            start = time.perf_counter()
            answer = click(dict(sequence[:count]))
            times.append(1e3 * (time.perf_counter() - start))
    return times, answer


def measure(job):
    click = {"bneditor": ours, "pgmpy": pgmpy}[job["kind"]](job["size"], job["seed"])
    click({"N0": 0.0})
    times, answer = timed_clicks(click, job["sequences"])
    return {"ms": statistics.mean(times), "answer": answer}


def beside_pgmpy(rng):
    print("| Gaussian nodes | bneditor ms | pgmpy ms | ratio |\n|--:|--:|--:|--:|")
    met = True
    for size in (100, 1000):
        sequences = [
            [(f"N{node}", rng.gauss(0, 3)) for node in rng.sample(range(size), CLICKS)]
            for _ in range(SEQUENCES)
        ]
        job = {"size": size, "seed": rng.randrange(10**6), "sequences": sequences}
        # Taking turns, and each one's best round, evens out a machine whose speed drifts.
        kinds = ("bneditor", "pgmpy") * ROUNDS
        rounds = [peers.ask(__spec__.name, job | {"kind": kind}, may_fail=False) for kind in kinds]
        mine, theirs = (min(rounds[side::2], key=lambda each: each["ms"]) for side in (0, 1))
        for name, moments in theirs["answer"].items():
            assert np.allclose(moments, mine["answer"][name], atol=1e-5), f"{name} differs"
        ratio = theirs["ms"] / mine["ms"]
        met &= ratio >= TARGET
        print(f"| {size:,} | {mine['ms']:.3g} | {theirs['ms']:.3g} | {ratio:.1f} |", flush=True)
    return met


def binary_model(rng, parents_of, noisy):
    builder = bneditor.Builder()
    for index in range(CAUSES + 1):
        parents = [f"N{parent}" for parent in parents_of(index)]
        chances = [
            rng.uniform(0.05, 0.95) for _ in (parents if noisy else range(2 ** len(parents)))
        ]
        if noisy and parents:
            numbers = {"noisy": {"causes": dict(zip(parents, chances, strict=True)), "leak": 0.01}}
        else:
            numbers = {"table": [[p, 1 - p] for p in chances or [rng.uniform(0.01, 0.2)]]}
        builder.add(f"N{index}", ["yes", "no"], parents, **numbers)
    return builder.build()


def beside_tables(rng):
    shapes = {
        f"noisy-OR of {CAUSES} causes": lambda index: range(index) if index == CAUSES else (),
        "chain of tables": lambda index: range(max(0, index - 1), index),
        "tables of two parents": lambda index: rng.sample(range(index), min(index, 2)),
    }
    print(f"\n| {CAUSES + 1} nodes | ms |\n|---|--:|")
    for title, parents_of in shapes.items():
        model = binary_model(rng, parents_of, title.startswith("noisy"))
        engine, names = bneditor.Engine(model), model.names

        def click(evidence, engine=engine, names=names):
            result = engine.query(evidence)
            return [result[name] for name in names]

        click({})
        # The effect is observed first: it is what ties the causes together.
        order = ([CAUSES, *rng.sample(range(CAUSES), CLICKS - 1)] for _ in range(20))
        sequences = [[(f"N{n}", rng.choice(["yes", "no"])) for n in each] for each in order]
        print(f"| {title} | {statistics.mean(timed_clicks(click, sequences)[0]):.3g} |")


def drags(rng):
    from bneditor.ui.canvas.shapes import placed
    from tests.benchmarks.window import PaintWatch
    from tests.driver import standalone_windows, wait_until

    print("\n| Gaussian nodes | view | median ms | 95th percentile ms |\n|--:|---|--:|--:|")
    met = True
    with standalone_windows((1920, 1080)) as open_window:
        for size, zoom in ((100, 0.5), (100, 1), (1000, 1)):
            driver = open_window()
            watch, times = PaintWatch(driver), []
            driver.show(placed(gaussian_model(size, rng.randrange(10**6))))
            for name in rng.sample(driver.model.names, 5):
                driver.canvas.look_at(driver.item(name).pos(), zoom)
                driver.hold(driver.curve(name, 0.9), driver.curve(name, 0.05))
                for step in range(1, 18):
                    driver.settle()
                    watch.painted, before = False, driver.model.evidence
                    start = time.perf_counter()
                    driver.move(point := driver.curve(name, 0.05 * (step + 1)))
                    wait_until(lambda watch=watch: watch.painted, 10)
                    times.append(1e3 * (time.perf_counter() - start))
                    assert driver.model.evidence != before, "the drag changed nothing"
                driver.release(point)
            median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            met &= size > 100 or median <= FRAME_MS
            print(f"| {size:,} | {zoom:.0%} | {median:.1f} | {high:.1f} |", flush=True)
            driver.window.close_without_asking()
    return met


if __name__ == "__main__":
    peers.answer_if_asked(measure)
    generator = random.Random()
    fast = beside_pgmpy(generator)
    beside_tables(generator)
    sys.exit(not (drags(generator) and fast))
