"""CuPy's ndimage.label on the masks of bench/clustering. It labels, and measures nothing.

Usage: python3 bench/peers/clustering.py > cupy.json
"""

import cupy
from cupyx.scipy import ndimage
from harness import Row, emit, measure

SIDE = 8192
DENSITIES = {"mask_0.1%": 0.001, "mask_1%": 0.01, "mask_10%": 0.1, "mask_50%": 0.5}


def make_mask(density: float) -> cupy.ndarray:
    hashes = cupy.arange(SIDE * SIDE, dtype=cupy.uint32)
    for _ in range(3):
        hashes = (hashes ^ (hashes >> 16)) * cupy.uint32(0x45D9F3B)
    return (hashes < int(density * 2**32)).reshape(SIDE, SIDE)


def row(case: str, density: float) -> Row:
    mask = make_mask(density)
    labels = cupy.empty(mask.shape, dtype=cupy.int32)
    eight_neighbours = [[1] * 3] * 3

    def label() -> int:
        return int(ndimage.label(mask, eight_neighbours, output=labels))

    timing = measure(f"clustering/{case}/{mask.size}/cupy", label, cupy.cuda.Device().synchronize)
    return {**timing, "check": label()}


if __name__ == "__main__":
    emit(row(case, density) for case, density in DENSITIES.items())
