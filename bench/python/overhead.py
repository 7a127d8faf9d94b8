"""Times warm calls from Python against the same calls from C++, and compares their bits.

Usage: overhead.py PATH/quadriga_bench_calls LIBRARY...     (numpy; or cupy and torch, on a GPU)
"""

import importlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

import quadriga
from quadriga import mrf

Array: TypeAlias = Any
Call: TypeAlias = Callable[[], Array]

ROUNDS = 15  # the two sides take turns, so that a busy machine slows both
SIZES = {  # on the host a small one, where the difference shows; on a GPU a large one too
    "triangulate": (10, 1_000_000),
    "label": (16, 4096),
    "find_clusters": (50, 400_000),
    "render_depth": (100, 10_000_000),
    "minimize": (4, 400),
}


def inputs_of(case: str, size: int) -> list[Array]:
    rng = np.random.default_rng(1)
    if case == "triangulate":
        return [rng.random((size, 2))]
    if case == "label":
        return [np.kron(rng.random((size // 8,) * 2) < 0.4, np.ones((8, 8))).astype(np.uint8)]
    if case == "find_clusters":
        cells = np.sort(rng.choice(40 * size, size, replace=False)).astype(np.int32)
        return [cells >> 12, cells >> 6 & 63, cells & 63, rng.random(size, np.float32)]
    if case == "render_depth":
        return [rng.random((size, 3), np.float32) + np.array([0, 0, 1], np.float32)]
    return [rng.random((size, size, 8), np.float32)]


def call_of(case: str, size: int, inputs: list[Array]) -> Call:
    if case == "triangulate":
        return lambda: quadriga.triangulate(inputs[0]).triangles
    if case == "label":
        return lambda: quadriga.label(inputs[0])[0]
    if case == "find_clusters":
        module, y, x, value = inputs
        return lambda: quadriga.find_clusters(x, y, value, module=module).labels
    if case == "render_depth":
        side = 32 if size < 10000 else 1024
        camera, pose = quadriga.Camera(side, side, side, side, 0, 0), np.eye(4)
        return lambda: quadriga.render_depth(inputs[0], camera, pose).depth
    model = mrf.GridModel(inputs[0], mrf.Pairwise("potts", 0.1))
    return lambda: mrf.minimize(model).labels


def ways_of(name: str) -> tuple[Callable[[Array], Array], Callable[[Array], Array], Call]:
    """To the device, back from it, and to wait for it."""
    library = importlib.import_module(name)
    if name == "cupy":
        return library.asarray, library.asnumpy, library.cuda.get_current_stream().synchronize
    if name == "torch":
        wait = library.cuda.current_stream().synchronize
        return lambda a: library.from_numpy(a).cuda(), lambda a: a.cpu().numpy(), wait
    return np.asarray, np.asarray, lambda: None


def median_microseconds(call: Call, wait: Call, count: int) -> float:
    times, kept = [], [None]
    for _ in range(count):
        start = time.perf_counter()
        kept[0] = call()  # as in a loop, the last result lives until the next is there
        wait()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times)


def compare(program: str, library: str, case: str, size: int, folder: Path) -> str:
    put, get, wait = ways_of(library)
    inputs = inputs_of(case, size)
    (folder / "in").write_bytes(b"".join(array.tobytes() for array in inputs))
    call = call_of(case, size, [put(array) for array in inputs])
    count = int(np.clip(10_000 / median_microseconds(call, wait, 5), 5, 300))
    command = [program, case, str(size), str(folder / "in"), str(folder / "out")]
    command.append("--kokkos-disable-warnings")
    theirs, ours = [], []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cpp:
        assert cpp.stdin and cpp.stdout
        for _ in range(ROUNDS):
            print(count, file=cpp.stdin, flush=True)
            theirs.append(float(cpp.stdout.readline()))
            ours.append(median_microseconds(call, wait, count))
    result = get(call()) - (case == "label")
    if result.tobytes() != (folder / "out").read_bytes():
        sys.exit(f"{case} of {size} from {library} differs from C++")
    cpp_time, python_time = statistics.median(theirs), statistics.median(ours)
    return f"| {case} | {size} | {library} | {cpp_time:.1f} | {python_time - cpp_time:+.1f} |"


def main(program: str, *libraries: str) -> None:
    print("| call | size | from | C++, µs | Python, µs more |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for case, sizes in SIZES.items():
            for library in libraries:
                for size in sizes[:1] if library == "numpy" else sizes:
                    print(compare(program, library, case, size, Path(folder)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
