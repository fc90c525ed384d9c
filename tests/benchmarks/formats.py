"""Loading the bnlearn networks beside pyAgrum and pgmpy, and every reader at two sizes.

python -m tests.benchmarks.formats [NETWORK...]
"""

import itertools
import random
import sys
import tempfile
import time
from pathlib import Path

import bneditor
from bneditor.formats import files
from tests.benchmarks import peers
from tests.shared import BNLEARN, bnlearn_names

TIMES_PGMPY = 10
LARGEST = 5
SIZES = (1_000, 10_000)
MOST_GROWTH = 20  # for ten times the nodes; Python's garbage collector adds up to half


def reader(kind):
    if kind == "pyAgrum":
        import pyagrum

        return pyagrum.loadBN
    if kind == "pgmpy":
        from pgmpy.readwrite import BIFReader

        return lambda path: BIFReader(path).get_model()
    return files.load_for_editing


def measure(job):
    """The best of three loads, or of as many as start within five seconds."""
    read, times = reader(job["kind"]), []
    read(job["warm_up"])
    while len(times) < 3 and sum(times) < 5:
        start = time.perf_counter()
        read(job["path"])
        times.append(time.perf_counter() - start)
    return min(times)


def seconds(kind, path, warm_up):
    job = {"kind": kind, "path": str(path), "warm_up": str(warm_up)}
    return peers.ask(__spec__.name, job, may_fail=kind != "bneditor")


def beside_peers(names):
    paths = sorted((BNLEARN / f"{n}.bif" for n in names), key=lambda path: -path.stat().st_size)
    print("| network | MB | bneditor ms | pyAgrum ratio | pgmpy ratio |\n|---" + "|--:" * 4 + "|")
    met = bool(paths)
    for rank, path in enumerate(paths):
        ours, *theirs = (
            seconds(k, path, BNLEARN / "asia.bif") for k in ("bneditor", "pyAgrum", "pgmpy")
        )
        agrum, pgmpy = (each / ours if each else float("inf") for each in theirs)
        met &= pgmpy >= TIMES_PGMPY and (rank >= LARGEST or agrum >= 1)
        ratios = f"{agrum:.2f} | {pgmpy:.1f}".replace("inf", "no answer")
        size = path.stat().st_size / 1e6
        print(f"| {path.stem} | {size:.2f} | {ours * 1e3:.3g} | {ratios} |", flush=True)
    return met


def generated(size):
    """Three states and up to three parents a node, drawn on a crowded grid."""
    rng, builder = random.Random(), bneditor.Builder()
    for at in range(size):
        parents = [f"N{each}" for each in rng.sample(range(max(0, at - 30), at), min(at, 3))]
        table = [
            [p := rng.random() / 2, q := rng.random() / 2, 1 - p - q]
            for _ in range(3 ** len(parents))
        ]
        builder.add(
            f"N{at}", ["a", "b", "c"], parents, table, position=(at % 50 * 90, at // 50 * 60)
        )
    return builder.build()


def as_dne(node, parents, rows, x, y):
    probs = ", // a row\n".join(rows)
    values = f"states = (a, b, c); parents = ({', '.join(parents)});\nprobs = ({probs});"
    return f"node {node.name} {{ {values} visual V1 {{ center = ({x}, {y}); }}; }};\n", ""


def as_dsc(node, parents, rows, x, y):
    keys = (f"({', '.join(key)}) : " for key in itertools.product("012", repeat=len(parents)))
    body = "".join(f"{key * bool(parents)}{row};\n" for key, row in zip(keys, rows, strict=True))
    return (
        f"node {node.name} {{ type : discrete[3] = {{ a, b, c }}; position : ({x}, {y}); }}\n",
        f"probability ({node.name} | {', '.join(parents)}) {{\n{body}}}\n",
    )


def as_pgmx(node, parents, rows, x, y):
    states = "".join(f'<State name="{state}"/>' for state in node.states)
    parts = f'<Coordinates x="{x}" y="{y}"/><States>{states}</States>'
    family = "".join(f'<Variable name="{each}"/>' for each in (node.name, *parents[::-1]))
    values = f"<Variables>{family}</Variables><Values>{' '.join(rows)}</Values>"
    return (
        f'<Variable name="{node.name}">{parts}</Variable>\n',
        f'<Potential type="Table">{values}</Potential>\n',
    )


def unwritten(model, suffix):
    """The formats that are only read, as plainly as they can be put."""
    put, frame = {
        ".dne": (as_dne, "bnet N {{\n{}{}}};"),
        ".dsc": (as_dsc, 'belief network "N"\n{}{}'),
        ".pgmx": (
            as_pgmx,
            '<ProbModelXML><ProbNet type="BayesianNetwork"><Variables>{}</Variables>'
            "<Potentials>{}</Potentials></ProbNet></ProbModelXML>",
        ),
    }[suffix]
    parts = []
    for node in model.network:
        rows = [", ".join(map(repr, row)) for row in node.distribution.rows.tolist()]
        parts.append(put(node, model.parents(node.name), rows, *model.diagram.positions[node.id]))
    return frame.format(*map("".join, zip(*parts, strict=True))).encode()


def scaling(folder):
    print(f"\n| format | {SIZES[0]:,} nodes, ms | {SIZES[1]:,}, ms | MB | growth | writing, ms |")
    print("|---" + "|--:" * 5 + "|")
    met, models = True, list(map(generated, SIZES))
    for suffix in (".json", ".bif", ".xmlbif", ".xdsl", ".net", ".dne", ".dsc", ".pgmx", ".dag"):
        paths = [folder / f"{size}{suffix}" for size in SIZES]
        written = suffix in (files.NATIVE_SUFFIX, *files.WRITTEN)
        for model, path in zip(models, paths, strict=True):
            start = time.perf_counter()
            path.write_bytes(files.encode(model, path)[0] if written else unwritten(model, suffix))
        writing = f"{1e3 * (time.perf_counter() - start):.0f}" * written
        small, large = (seconds("bneditor", path, paths[0]) for path in paths)
        met &= large / small <= MOST_GROWTH
        figures = f"{small * 1e3:.0f} | {large * 1e3:.0f} | {paths[1].stat().st_size / 1e6:.1f}"
        print(f"| {suffix} | {figures} | {large / small:.1f} | {writing} |", flush=True)
    return met


if __name__ == "__main__":
    peers.answer_if_asked(measure)
    fast = beside_peers(sys.argv[1:] or bnlearn_names())
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not (scaling(Path(scratch)) and fast))
