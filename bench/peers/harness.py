"""Times GPU peers as quadriga_bench times us, and prints rows that report.py merges into a run."""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterable

Row = dict[str, float | str]


def measure(name: str, call: Callable[[], object], wait: Callable[[], None]) -> Row:
    """The median of warm, finished calls. `name` is ALGORITHM/CASE/SIZE/CONTENDER."""
    call()
    wait()
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.15:
        start = time.perf_counter()
        call()
        wait()
        times.append(time.perf_counter() - start)
    return {"name": name, "real_time": 1e3 * statistics.median(times)}


def emit(rows: Iterable[Row]) -> None:
    json.dump({"benchmarks": list(rows)}, sys.stdout, indent=1)
