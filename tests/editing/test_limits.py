"""An edit keeps to the limits that a file does, and is refused before it takes the memory."""

import math
import sys
import tracemalloc
from contextlib import contextmanager

import pytest

import bneditor
from bneditor import Builder, Engine, ModelError, TooLargeError
from bneditor.editing import arrows, nodes, reshaping, states, tables
from bneditor.formats import native
from bneditor.model import limits
from tests.inference.test_kinds import linear, normal
from tests.networks import graph

MB = 2**20


def names(count):
    return tuple(map(str, range(count)))


@contextmanager
def taking_under(size):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < size
    finally:
        tracemalloc.stop()


def star(hub_states, children, **kind):
    builder = Builder().add("Hub", names(hub_states))
    for child in names(children):
        builder.add(child, parents=["Hub"], **kind)
    return builder


def wide_tables():
    return star(2, 100, states=names(100)).build()


def continuous_star():
    builder = Builder().add("Hub", gaussian=normal()).add("S", names(100))
    for child in names(20):
        builder.add(child, parents=["Hub", "S"], gaussian=normal(Hub=1))
    return builder.build()


def sum_with_children():
    builder = Builder().add("Die", names(500)).add("Sum", deterministic="sum")
    for child in names(50):
        builder.add(child, names(100), ["Sum"])
    return builder.build()


@pytest.mark.parametrize(
    ("make", "step"),
    [
        (wide_tables, lambda model: reshaping.reshape(model, {0: names(300)}, {})),
        (sum_with_children, lambda model: arrows.add_arrow(model, (0, 1))),
        (continuous_star, lambda model: bneditor.discretise(model, "Hub", range(99))),
        (
            star(2, 1, states=names(900), table=[[1 / 900] * 900] * 2).build,
            lambda model: bneditor.change_kind(model, "0", "noisy"),
        ),
        (
            lambda: dict.fromkeys(names(1000), names(1000)),
            lambda variables: reshaping.add_variables(bneditor.Model(), variables),
        ),
        (lambda: star(1000, 100, gaussian=normal()), Builder.build),
        (
            lambda: star(300, 1, states=names(300), noisy={"causes": {"Hub": [1] + [0] * 299}}),
            Builder.build,
        ),
        (lambda: star(2000, 200, deterministic="or"), Builder.build),
    ],
    ids=["reshape", "sum", "bins", "to noisy", "variables", "gaussians", "noisy", "gates"],
)
def test_too_many_cells_in_all_are_refused_before_they_are_made(monkeypatch, make, step):
    monkeypatch.setattr(limits, "NETWORK_CELLS", 2**14 if step is Builder.build else 2**18 + 2**17)
    start = make()
    with taking_under(2 * MB), pytest.raises(TooLargeError, match="cells in all"):
        step(start)


def test_a_sum_is_refused_as_soon_as_it_has_too_many_results():
    builder = Builder().add("A", names(1000)).add("B", [f"{n}000" for n in range(1, 500)])
    builder.add("Sum", parents=["A", "B"], deterministic="sum")
    with taking_under(2 * MB), pytest.raises(TooLargeError, match="1,000 results"):
        builder.build()


def test_many_states_do_not_take_their_square():
    model = Builder().add("A", names(3000), table=[[1] + [0] * 2999]).build()
    builder = Builder().add("B", names(2)).add("Sum", names(3000), ["B"], deterministic="sum")
    with taking_under(8 * MB):
        assert bneditor.change_kind(model, "A", "chosen").network[0].distribution.rows[0, 0] == 1
        assert builder.build().network[1].table().rows.argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("limit", "value", "edit", "message"),
    [
        ("NODES", 4, lambda model: nodes.add_node(model, (0, 0)), "5 nodes"),
        ("STATES", 2, lambda model: states.add_state(model, 0), "3 states"),
        ("PARENTS", 2, lambda model: arrows.add_arrow(model, (3, 2)), "3 parents"),
        ("CAUSES", 2, lambda model: arrows.add_arrow(model, (3, 2)), "3 parents"),
        ("TABLE_CELLS", 8, lambda model: arrows.add_arrow(model, (3, 2)), "16 cells"),
        ("TABLE_CELLS", 8, lambda model: states.add_state(model, 0), "12 cells"),
        ("TABLE_CELLS", 7, lambda model: arrows.reverse_arrow(model, (0, 2)), "8 cells"),
        ("NAME_LENGTH", 9, lambda model: nodes.rename_node(model, 0, "n" * 10), "9 characters"),
        ("EQUATIONS", 3, lambda model: bneditor.change_kind(model, "C", "continuous"), "4 equ"),
    ],
)
def test_each_limit_holds_for_an_edit(monkeypatch, limit, value, edit, message):
    model = graph("A B A>C B>C D")
    edit(model)
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(TooLargeError, match=message):
        edit(model)


@pytest.mark.parametrize(
    "edit",
    [
        lambda model: nodes.remove_nodes(model, [0]),
        lambda model: arrows.reverse_arrow(model, (0, 1)),
        lambda model: bneditor.discretise(model, "A", [1e40]),
    ],
)
@pytest.mark.parametrize(
    "equations",
    [
        {"A": normal(1e40, 1e39), "B": normal(A=1e40)},
        {"A": normal(0, 1e-40), "B": normal(0, 0, A=1e-40)},
    ],
)
def test_arithmetic_past_what_a_file_holds_is_refused(edit, equations):
    with pytest.raises(ModelError, match='"B" cannot take this change'):
        edit(linear(**equations))


@pytest.mark.parametrize("row", [(math.nan, 1), (-1e51, 1), (0, -1), (0, math.nan), (0, 1e-51)])
def test_a_typed_equation_is_checked(row):
    with pytest.raises(ModelError, match='"A" cannot take this change'):
        tables.enter_rows(linear(A=normal()), 0, {0: row})


def test_numbers_at_the_limits_are_taken_and_saved():
    for row in [(-1e50, 1e50), (1e50, 1e-50), (0, 0)]:
        model, _ = tables.enter_rows(linear(A=normal()), 0, {0: row})
        assert native.read(native.write(model)) == model


def test_a_new_state_cannot_count_as_more_than_a_file_allows():
    builder = Builder().add("A", ["0", "1000000000"]).add("S", None, ["A"], deterministic="sum")
    with pytest.raises(ModelError, match="not 1000000001"):
        states.add_state(builder.build(), 0)


def test_a_change_of_states_runs_down_a_chain_too_long_for_recursion():
    last = sys.getrecursionlimit() // 3
    builder = Builder().add("N0", ["0", "1"])
    for link in range(1, last + 1):
        builder.add(f"N{link}", parents=[f"N{link - 1}"], deterministic="sum")
    model = states.add_state(builder.build(), 0)
    assert Engine(model).query({"N0": "state 3"})[f"N{last}"].tolist() == [0, 0, 1]
