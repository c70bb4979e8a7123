from collections import Counter
from math import prod

import numpy as np
import pyarrow as pa
import pytest

from calltide.udf.propagation import tree_model
from calltide.udf.propagation.sequence_model import fit_dgx, sample_runs
from calltide.udf.traffic.planted import LEADER_MODEL, TREE_LAWS, plant_day
from tests.propagation import oracle
from tests.propagation.traffic import as_table

LARGEST = 8


def every_tree(n):
    """Each ordered tree of n members, as {member: parent} in breadth-first order."""
    for children in compositions(n - 1, n - 1):
        parents = [None] + [member for member, k in enumerate(children) for _ in range(k)]
        if len(parents) == n and all(parent < member for member, parent in enumerate(parents) if member):
            yield dict(enumerate(parents))


def compositions(total, parts):
    if parts == 1:
        return [(total,)]
    return [(first, *rest) for first in range(total + 1) for rest in compositions(total - first, parts - 1)]


def probability(laws, parents):
    children, depth = Counter(parents.values()), {None: -1}
    for member, parent in parents.items():
        depth[member] = depth[parent] + 1
    j = min(children[0], 4)
    return prod(laws[[0, j, 4 + j][min(depth[member], 2)], children[member]] for member in parents)


def size_laws(laws, fewest):
    law, n_children = np.nonzero(laws)
    rows = tree_model.tree_size_laws(law, n_children, laws[law, n_children], fewest)
    return {(row.topology, row.n_subscribers): row for row in rows}


def test_the_size_laws_equal_an_enumeration_of_small_trees():
    laws = np.random.default_rng(0).dirichlet(np.ones(LARGEST), 9)
    laws[0] = np.append(0, laws[0, 1:] / laws[0, 1:].sum())
    enumerated = Counter()
    for n in range(2, LARGEST + 1):
        for parents in every_tree(n):
            enumerated[oracle.topology(parents), n] += probability(laws, parents)
    for key, row in size_laws(laws, 2).items():
        if row.n_subscribers <= LARGEST:
            assert row.probability == pytest.approx(enumerated[key], abs=1e-14)


def test_chains_are_geometric_and_each_topologys_shares_add_to_one():
    rows, onward = size_laws(TREE_LAWS, 5), TREE_LAWS[5, 1]
    for n in range(5, 12):
        assert rows["chain", n].share_of_topology == pytest.approx(onward ** (n - 5) * (1 - onward))
    for topology in {topology for topology, _ in rows}:
        assert sum(rows[topology, n].share_of_topology for n in range(5, 51)) == pytest.approx(1, abs=1e-4)


def test_the_sampler_agrees_with_the_size_laws():
    n_trees = 30_000
    tree, parent, _ = tree_model.sample_trees(np.random.default_rng(0), TREE_LAWS, n_trees)
    trees = [{} for _ in range(n_trees)]
    for member, (i, up) in enumerate(zip(tree.tolist(), parent.tolist(), strict=True)):
        trees[i][member] = None if up < 0 else up
    seen = Counter((oracle.topology(parents), len(parents)) for parents in trees)
    for key, row in size_laws(TREE_LAWS, 2).items():
        expected = n_trees * row.probability
        assert abs(seen[key] - expected) < 4 * np.sqrt(expected) + 2


def test_a_build_recovers_the_tree_models_laws(build):
    tree, parent, depth = tree_model.sample_trees(np.random.default_rng(0), TREE_LAWS, 20_000)
    member = np.flatnonzero(depth > 0)
    log = as_table(parent[member], member, 0, 3600 + 60 * depth[member], np.ones(len(member)))
    con = build(log, only=["tree_model", "tree_model_sizes"], day_start_hour=4)
    rows = con.execute(
        "select depth, source_children, n_children, probability, n_members from tree_model"
    ).fetchall()
    assert len(rows) == np.count_nonzero(TREE_LAWS)
    for depth, source_children, k, fitted, n_members in rows:
        truth = TREE_LAWS[tree_model.law_of(depth, source_children), k]
        assert abs(fitted - truth) < 4 * np.sqrt(truth * fitted / n_members)
    for observed, expected in con.execute("select observed, expected from tree_model_sizes").fetchall():
        assert abs(observed - expected) < 4 * np.sqrt(expected) + 2


@pytest.mark.parametrize(("mu", "sigma"), [(1.7, 0.45), (1.0, 1.0), (3.0, 0.2)])
def test_the_dgx_fit_recovers_its_parameters(mu, sigma):
    model = LEADER_MODEL._replace(mu=mu, sigma=sigma, most=2000, prompted_share=0)
    lengths = np.bincount(sample_runs(np.random.default_rng(0), model, 50_000).run)
    fit = fit_dgx(*np.unique(lengths, return_counts=True), model.fewest, model.most)
    assert (fit.mu, fit.sigma) == pytest.approx((mu, sigma), rel=0.05)


def test_a_build_recovers_the_call_sequence_model_and_its_rpis(build):
    rng, n_people, days = np.random.default_rng(0), 20_000, []
    for day in range(20):
        runs = plant_day(rng, np.arange(400, n_people), np.arange(400), 0)
        days.append(as_table(runs.caller, runs.callee, day, runs.start_s, runs.duration_s))
        caller, callee = rng.integers(400, n_people, (2, 2000))
        days.append(as_table(caller, callee, day, rng.uniform(4, 17, 2000) * 3600, rng.exponential(60, 2000)))
    con = build(pa.concat_tables(days), only=["sequence_model", "leader_daily_counts"], day_start_hour=4)
    (fit,) = con.sql("from sequence_model").to_arrow_table().to_pylist()
    for name in "mu", "sigma", "mean_gap_s", "prompted_share":
        assert fit[name] == pytest.approx(getattr(LEADER_MODEL, name), rel=0.08)
    assert (fit["n_people"], fit["runs_per_day"]) == pytest.approx((400, 0.5), rel=0.1)
    assert fit["expected_rpis"] == pytest.approx(fit["observed_rpis"], rel=0.08)
    assert fit["expected_mean_size"] == pytest.approx(fit["observed_mean_size"], rel=0.08)
    for observed, expected in con.execute("select observed, expected from leader_daily_counts").fetchall():
        assert abs(observed - expected) < 4 * np.sqrt(expected) + 2
