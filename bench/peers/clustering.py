"""CuPy's ndimage.label on the masks of bench/clustering. It labels, and measures nothing.

Usage: python3 bench/peers/clustering.py > cupy.json
"""

from functools import partial

import cupy
from checks import partition_digest
from cupyx.scipy import ndimage
from harness import Counters, Trial, add, main

SIDE = 8192
DENSITIES = {"mask_0.1%": 0.001, "mask_1%": 0.01, "mask_10%": 0.1, "mask_50%": 0.5}


def make_mask(density: float) -> cupy.ndarray:
    hashes = cupy.arange(SIDE * SIDE, dtype=cupy.uint32)
    for _ in range(3):
        hashes = (hashes ^ (hashes >> 16)) * cupy.uint32(0x45D9F3B)
    return (hashes < int(density * 2**32)).reshape(SIDE, SIDE)


def trial(density: float) -> Trial:
    mask = make_mask(density)
    labels = cupy.empty(mask.shape, dtype=cupy.int32)
    eight_neighbours = [[1] * 3] * 3
    clusters = 0

    def call() -> None:
        nonlocal clusters
        clusters = int(ndimage.label(mask, eight_neighbours, output=labels))
        cupy.cuda.Device().synchronize()

    def check() -> Counters:
        return {"check": clusters, "digest": partition_digest(cupy, labels)}

    return Trial(call, check)


if __name__ == "__main__":
    for case, density in DENSITIES.items():
        add(f"clustering/{case}/{SIDE * SIDE}/cupy", partial(trial, density))
    main()
