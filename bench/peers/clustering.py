"""CuPy's ndimage.label on a GPU, and cc3d on one core, with the masks of bench/clustering.

They label, and measure nothing. Each runs if it is installed.

Usage: python3 bench/peers/clustering.py > clustering.json
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from math import prod
from types import ModuleType

import numpy
from checks import Array, partition_digest
from harness import Counters, Trial, add, main

Shape = tuple[int, int, int]
Make = Callable[[ModuleType], Array]

LARGE, IMAGE, VOLUME = (1, 8192, 8192), (1, 4096, 4096), (512, 512, 512)


def hashed(xp: ModuleType, values: Array) -> Array:
    for _ in range(3):
        values = (values ^ (values >> 16)) * xp.uint32(0x45D9F3B)
    return values


def noise(xp: ModuleType, shape: Shape, density: float) -> Array:
    return hashed(xp, xp.arange(prod(shape), dtype=xp.uint32)).reshape(shape) < int(density * 2**32)


def blobs(xp: ModuleType, shape: Shape, spacing: int, level: int) -> Array:
    z, y, x = xp.indices([extent // spacing + 2 for extent in shape], dtype=xp.uint32)
    field = (hashed(xp, x + 1024 * (y + 1024 * z)) >> 24).astype(xp.int32)
    for axis, extent in enumerate(shape):
        cell, part = divmod(xp.arange(extent, dtype=xp.int32), spacing)
        part = part.reshape([-1 if other == axis else 1 for other in range(3)])
        field = field.take(cell, axis) * (spacing - part) + field.take(cell + 1, axis) * part
    return field >= level * spacing**3


def cupy_trial(make: Make) -> Trial:
    cupy, ndimage = import_module("cupy"), import_module("cupyx.scipy.ndimage")
    mask = make(cupy).squeeze()
    labels = cupy.empty(mask.shape, dtype=cupy.int32)
    all_neighbours = numpy.ones([3] * mask.ndim)
    clusters = 0

    def call() -> None:
        nonlocal clusters
        clusters = int(ndimage.label(mask, all_neighbours, output=labels))
        cupy.cuda.Device().synchronize()

    def check() -> Counters:
        return {"check": clusters, "digest": partition_digest(cupy, labels)}

    return Trial(call, check)


def cc3d_trial(make: Make) -> Trial:
    cc3d, mask = import_module("cc3d"), make(numpy)
    labels, clusters = None, 0

    def call() -> None:
        nonlocal labels, clusters
        labels, clusters = cc3d.connected_components(mask, return_N=True, binary_image=True)

    def check() -> Counters:
        return {"check": clusters, "digest": partition_digest(numpy, labels)}

    return Trial(call, check)


def add_case(name: str, shape: Shape, make: Make) -> None:
    case = f"clustering/{name}_labels/{prod(shape)}"
    if find_spec("cupy"):
        add(f"{case}/cupy", partial(cupy_trial, make))
    if find_spec("cc3d") and shape == VOLUME:
        add(f"{case}/cc3d", partial(cc3d_trial, make))


if __name__ == "__main__":
    add_case("blobs", IMAGE, partial(blobs, shape=IMAGE, spacing=32, level=128))
    for percent in (0.1, 1, 10, 50):
        add_case(f"mask_{percent}%", LARGE, partial(noise, shape=LARGE, density=percent / 100))
    add_case("volume_blobs", VOLUME, partial(blobs, shape=VOLUME, spacing=8, level=156))
    add_case("volume_noise", VOLUME, partial(noise, shape=VOLUME, density=0.25))
    main()
