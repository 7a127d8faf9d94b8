"""Runs quadriga_bench_mpi at a rank count, and gathers the rows of the scaling tables."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from runs import Row, Run

# The two variants take turns, so that a drift of the machine hits both.
TAKING_TURNS = ("--benchmark_repetitions=5", "--benchmark_enable_random_interleaving=true")
ONE_CALL = "--benchmark_min_time=0"


def launch(program: Path, ranks: int, *options: str) -> Run:
    # Each rank's OpenMP would bind its one thread to the same core.
    environment = {**os.environ, "OMP_PROC_BIND": "false"}
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "run.json"
        command = ["mpirun", "-n", str(ranks), str(program), f"--benchmark_out={output}", *options]
        subprocess.run(command, env=environment, stdout=sys.stderr, check=True)
        document = json.loads(output.read_text(encoding="utf-8"))
    run = Run(document["context"])
    for row in document["benchmarks"]:
        run.add(row)
    return run


def measure(program: Path, ranks: int) -> Iterator[Row]:
    shared = launch(program, ranks, "--benchmark_filter=/fixed_size/", ONE_CALL)
    for case, results in shared.cases.items():
        name = f"{case.algorithm}/{case.name}"
        common = {"case": name, "ranks": ranks, "transfers": shared.context["transfers"]}
        yield {**common, "fixed_size": True, **results["fixed_size"].counters}

        # A launch for each case: taking turns with another would set both up again and again.
        selection = f"--benchmark_filter=^{case}/(alone|together)/"
        weak = launch(program, ranks, selection, *TAKING_TURNS).cases[case]
        times = {f"{variant}_ms": result.milliseconds for variant, result in weak.items()}
        yield {**common, "fixed_size": False, **times, **weak["together"].counters}
