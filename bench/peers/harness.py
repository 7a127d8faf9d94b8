"""Times GPU peers with Google Benchmark's Python bindings, as quadriga_bench times us."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import google_benchmark

Counters = dict[str, float]


@dataclass
class Trial:
    call: Callable[[], None]
    """Timed. It must wait for the device."""
    check: Callable[[], Counters]
    """Of the last call; bench/support/harness.hpp says what the report makes of them."""

    @cached_property
    def counters(self) -> Counters:
        return self.check()


@lru_cache(maxsize=1)
def warmed_up(set_up: Callable[[], Trial]) -> Trial:
    trial = set_up()
    trial.call()
    return trial


def add(name: str, set_up: Callable[[], Trial]) -> None:
    """`name` is ALGORITHM/CASE/SIZE/CONTENDER."""

    def run(state: google_benchmark.State) -> None:
        trial = warmed_up(set_up)
        while state:
            trial.call()
        for counter, value in trial.counters.items():
            state.counters[counter] = value

    timed = google_benchmark.option.use_real_time()(run)
    timed = google_benchmark.option.unit(google_benchmark.kMillisecond)(timed)
    google_benchmark.register(timed, name=name)


def main() -> None:
    """Prints JSON that report.py merges into a run. The command line overrides the defaults."""
    seconds = os.environ.get("QUADRIGA_BENCH_SECONDS", "0.15")
    defaults = ["--benchmark_format=json", f"--benchmark_min_time={seconds}s"]
    google_benchmark.main([sys.argv[0], *defaults, *sys.argv[1:]])
