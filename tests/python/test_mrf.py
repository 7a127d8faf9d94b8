import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import logsumexp

from quadriga import mrf

POTTS = mrf.Pairwise("potts", 3)


def grid_energy(unary, table, labels):
    pairs = table[labels[:, :-1], labels[:, 1:]].sum() + table[labels[:-1], labels[1:]].sum()
    return np.take_along_axis(unary, labels[..., None], -1).sum() + pairs


@pytest.mark.parametrize("shape", [(30, 41), (6, 9, 11)])
def test_a_cut_is_pymaxflows(rng, shape):
    maxflow = pytest.importorskip("maxflow")
    unary = rng.integers(0, 20, (*shape, 2))
    graph = maxflow.Graph[float]()
    nodes = graph.add_grid_nodes(shape)
    graph.add_grid_tedges(nodes, unary[..., 1], unary[..., 0])
    weights = []
    for axis in reversed(range(len(shape))):
        along = np.moveaxis(nodes, axis, 0)
        weight = rng.integers(0, 3, along[1:].shape)
        graph.add_edges(along[:-1].ravel(), along[1:].ravel(), *[3 * weight.ravel()] * 2)
        weights.append(np.moveaxis(weight, 0, axis))

    model = (mrf.GridModel if len(shape) == 2 else mrf.VolumeModel)(unary, POTTS)
    model.set_weights(*weights)
    best = mrf.minimize(model)
    assert best.energy == best.lower_bound == graph.maxflow()
    assert (best.doubt, best.stopped, best.labels.shape) == (0, "gap", shape)
    assert mrf.energies(model, graph.get_grid_segments(nodes).astype(int)) == best.energy


def test_many_labels_end_no_higher_than_pymaxflows_expansion(rng):
    fastmin = pytest.importorskip("maxflow.fastmin")
    unary = rng.integers(0, 30, (25, 30, 6)).astype(float)
    table = 4.0 * np.minimum(abs(np.arange(6) - np.arange(6)[:, None]), 2)
    theirs = grid_energy(unary, table, fastmin.aexpansion_grid(unary, table).astype(int))
    for pairwise in table, mrf.Pairwise("linear", 4, 2):
        best = mrf.minimize(mrf.GridModel(unary, pairwise))
        assert best.energy == grid_energy(unary, table, best.labels)
        assert best.lower_bound <= best.energy <= 1.001 * theirs


def test_a_graph_against_all_its_labellings(rng):
    unary, tables = rng.integers(0, 9, (6, 3)), rng.integers(0, 9, (5, 3, 3))
    edges, weights = np.array([(0, 1), (1, 2), (1, 3), (4, 3), (3, 5)]), [1, 2, 1, 3, 1]
    every = np.array(list(itertools.product(range(3), repeat=6)))
    pairs = tables[np.arange(5), every[:, edges[:, 0]], every[:, edges[:, 1]]]
    energies = unary[np.arange(6), every].sum(1) + pairs @ weights

    model = mrf.GraphModel(unary, edges, tables, colors=[0, 1, 0, 0, 1, 1])
    model.set_weights(weights)
    assert_array_equal(mrf.energies(model, every), energies)
    assert mrf.minimize(model).energy == energies.min()
    model.clamp([-1, 2, -1, -1, -1, -1])
    assert mrf.minimize(model).energy == energies[every[:, 1] == 2].min()


def test_lists_of_labels():
    lists = mrf.LabelLists([0, 2, 3, 5], [7, 900, 900, 5, 900], [0, 1, 0, 0, 9])
    model = mrf.GraphModel(lists, [(0, 1), (1, 2)], POTTS)
    assert_array_equal(mrf.minimize(model).labels, [900, 900, 5])
    marginals = mrf.sample(model, marginals=True, chains=4).marginals
    assert_allclose(marginals, [0.119, 0.881, 1, 0.998, 0.002], atol=0.03)


def test_marginals_and_log_z_against_all_labellings(rng):
    unary, table = rng.random((2, 3, 2)), np.array([[0, 0.7], [0.4, 0]])
    every = np.array(list(itertools.product(range(2), repeat=6))).reshape(-1, 2, 3)
    logs = -np.array([grid_energy(unary, table, labels) for labels in every]) / 0.8
    samples = mrf.sample(
        mrf.GridModel(unary, table),
        temperature=0.8,
        sampler="tempering",
        chains=4,
        sweeps=1500,
        marginals=True,
        keep_every=100,
    )
    assert samples.diagnostics.mixed
    assert samples.diagnostics.log_z == pytest.approx(logsumexp(logs), abs=0.05)
    expected = np.tensordot(np.exp(logs - logsumexp(logs)), every, 1)
    assert_allclose(samples.marginals[..., 1], expected, atol=0.03)
    assert (samples.kept.shape, samples.visits.shape) == ((12, 4, 2, 3), (4, 2, 3, 2))
    assert (samples.sampler, samples.burn_in, samples.ladder[0]) == ("tempering", 300, 1)


@pytest.mark.parametrize("run", [mrf.sample, mrf.anneal])
def test_a_run_stops_and_resumes_to_the_same_bits(rng, run):
    model = mrf.VolumeModel(rng.random((3, 5, 6, 4)), mrf.Pairwise(weight=0.3), periodic="xz")
    whole = run(model, sweeps=60, chains=2)
    half = run(model, sweeps=60, chains=2, progress=lambda sweeps, *_: sweeps < 30)
    assert (half.sweeps, half.stopped) == (30, "callback")
    rest = run(model, sweeps=60, chains=2, resume=half)
    assert_array_equal(rest.energies, whole.energies)
    assert_array_equal(rest.chains, whole.chains)
    assert_allclose(mrf.energies(model, half.chains), whole.energies[30])


def test_a_start_is_used_and_left_unchanged(rng):
    model = mrf.GridModel(rng.random((8, 9, 3)), POTTS)
    initial = rng.integers(0, 3, (8, 9), np.int32)
    before, energy = initial.copy(), mrf.energies(model, initial)
    assert mrf.sample(model, initial=initial, sweeps=3).energies[0, 0] == energy
    assert mrf.minimize(model, initial=initial).energy < energy
    assert_array_equal(initial, before)


def test_a_batch_has_its_axis(rng):
    unary = rng.integers(0, 9, (3, 7, 8, 2))
    best = mrf.minimize(mrf.GridModel(unary, POTTS))
    assert best.labels.shape == (3, 7, 8)
    assert_array_equal(best.energy, [mrf.minimize(mrf.GridModel(u, POTTS)).energy for u in unary])
    samples = mrf.sample(mrf.GridModel(unary[:1], POTTS), sweeps=5, chains=2)
    assert (samples.chains.shape, len(samples.diagnostics), samples.kept) == ((2, 7, 8), 1, None)


def test_neighbours():
    edges, weights = mrf.grid_neighbours((3, 4, 5), 18)
    places = np.argwhere(np.ones((3, 4, 5)))
    squares = ((places - places[:, None]) ** 2).sum(-1)
    assert len(edges) == np.isin(squares, (1, 2)).sum() // 2
    assert_allclose(weights, squares[edges[:, 0], edges[:, 1]] ** -0.5, rtol=1e-6)
    assert len(mrf.grid_neighbours((4, 5), 4, periodic="xy").edges) == 40


def test_costs_from_images(rng):
    left, right = rng.integers(0, 40, (2, 6, 9), np.uint8)
    grey = left[..., None].astype(float)
    stereo = mrf.stereo_costs(left, right, 3, squared=True, cap=500)
    assert_array_equal(stereo[:, 2:, 2], np.minimum((grey[:, 2:, 0] - right[:, :-2]) ** 2, 500))
    assert (mrf.stereo_costs(left, right, 3, birchfield_tomasi=True) < stereo**0.5).any()
    assert_allclose(mrf.segmentation_costs(left, [3, 30]), abs(grey - [3, 30]))
    squares = np.minimum((grey - np.arange(40)) ** 2, 99)
    assert_array_equal(mrf.denoising_costs(left, 40, cap=99), squares)
    known = right > 9
    assert_array_equal(mrf.inpainting_costs(left, known, 40, cap=99), squares * known[..., None])
    assert_allclose(
        mrf.denoising_costs(left / 40, 5, white=1), (grey / 10 - range(5)) ** 2, atol=1e-5
    )
    for weights, axis in zip(mrf.contrast_weights(left, 8, 2), (1, 0), strict=True):
        assert_array_equal(weights, np.where(abs(np.diff(grey[..., 0], axis=axis)) < 8, 2, 1))
