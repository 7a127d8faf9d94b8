"""The bits of the C++ calls, as the program `quadriga` makes them."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import quadriga
from quadriga import mrf

PROGRAM = os.environ.get("QUADRIGA_PROGRAM")
CASES = Path(__file__).parents[1] / "cases"
pytestmark = pytest.mark.skipif(not PROGRAM, reason="QUADRIGA_PROGRAM is not set")


@pytest.fixture
def program(tmp_path):
    def run(command, array, *flags):
        np.save(tmp_path / "in.npy", array)
        subprocess.run([PROGRAM, command, "in.npy", *flags, "out.npy"], cwd=tmp_path, check=True)
        return np.load(tmp_path / "out.npy")

    return run


def test_delaunay(program, rng):
    points = rng.integers(0, 40, (2000, 2)) / 10
    mesh = quadriga.triangulate(points, canonical_order=True)
    assert_array_equal(mesh.triangles, program("delaunay", points, "-o"), strict=True)


def test_clustering(program, rng):
    image = rng.random((90, 110), np.float32)
    clusters = quadriga.find_image_clusters(image, min_value=0.625, min_size=3)
    flags = "--min-value", "0.625", "--min-size", "3", "--labels"
    assert_array_equal(clusters.labels, program("cluster", image, *flags), strict=True)


def test_depth(program, rng):
    points = rng.uniform(-5, 9, (50000, 3)).astype(np.float32)
    camera = quadriga.Camera(640, 480, 500, 500, 320, 240, "radial_tangential")
    expected = program("depth", points, "--calib", CASES / "depth/cam.yaml", "-o")
    assert_array_equal(quadriga.render_depth(points, camera).depth, expected, strict=True)


def test_mrf(program, rng):
    unary = 9 * rng.random((30, 40, 5), np.float32)
    best = mrf.anneal(mrf.GridModel(unary, mrf.Pairwise("linear", 2, 3)), sweeps=30, seed=5)
    flags = "--pairwise linear --lambda 2 --truncate 3 --method anneal --sweeps 30 --seed 5 -o"
    assert_array_equal(best.labels, program("mrf", unary, *flags.split()))
