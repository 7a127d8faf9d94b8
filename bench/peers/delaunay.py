"""CuPy's Delaunay (a port of gDel2D) on the distributions of bench/delaunay.

Usage: python3 bench/peers/delaunay.py > cupy.json
"""

from functools import partial

import cupy
from checks import delaunay_faults
from cupyx.scipy.spatial import Delaunay
from harness import Counters, Trial, add, main

MILLION = 1_000_000
SIZES = {
    "uniform": (MILLION // 10, MILLION, 10 * MILLION),
    "gaussian": (MILLION,),
    "grid": (MILLION,),
}


def make_points(shape: str, count: int) -> cupy.ndarray:
    cupy.random.seed(1)
    if shape == "uniform":
        return cupy.random.rand(count, 2)
    if shape == "gaussian":
        return cupy.random.randn(count, 2)
    index, side = cupy.arange(count, dtype=cupy.float64), round(count**0.5)
    return cupy.stack([index % side, index // side], axis=1)


def trial(shape: str, count: int) -> Trial:
    points = make_points(shape, count)
    triangles = None

    def call() -> None:
        nonlocal triangles
        triangles = None  # so that the pool can hand out its memory again
        triangles = Delaunay(points).simplices
        cupy.cuda.Device().synchronize()

    def check() -> Counters:
        """Its points are not ours, nor its rule for ties, so its mesh is held to the definition."""
        faults = delaunay_faults(cupy, points, triangles)
        left_out = count - cupy.unique(triangles).size
        return {
            "faults": faults,
            "points_left_out": left_out,
            "deviation": faults / count,
            "tolerance": 0.01,
        }

    return Trial(call, check)


if __name__ == "__main__":
    for shape, sizes in SIZES.items():
        for count in sizes:
            add(f"delaunay/{shape}/{count}/cupy", partial(trial, shape, count))
    main()
