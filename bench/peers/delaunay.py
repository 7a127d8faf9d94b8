"""CuPy's Delaunay (a port of gDel2D) on the distributions of bench/delaunay.

Usage: python3 bench/peers/delaunay.py > cupy.json
"""

from collections.abc import Iterator

import cupy
from cupyx.scipy.spatial import Delaunay
from harness import Row, emit, measure

MILLION = 1_000_000


def point_sets() -> Iterator[tuple[str, cupy.ndarray]]:
    cupy.random.seed(1)
    for count in (MILLION // 10, MILLION, 10 * MILLION):
        yield "uniform", cupy.random.rand(count, 2)
    yield "gaussian", cupy.random.randn(MILLION, 2)
    centres = cupy.random.rand(100, 2)[cupy.random.randint(100, size=MILLION)]
    yield "clusters", centres + 1e-3 * cupy.random.randn(MILLION, 2)
    index = cupy.arange(MILLION, dtype=cupy.float64)
    yield "grid", cupy.stack([index % 1000, index // 1000], axis=1)


def row(case: str, points: cupy.ndarray) -> Row:
    name = f"delaunay/{case}/{len(points)}/cupy"
    return measure(name, lambda: Delaunay(points), cupy.cuda.Device().synchronize)


if __name__ == "__main__":
    emit(row(case, points) for case, points in point_sets())
