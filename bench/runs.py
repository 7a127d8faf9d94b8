"""Reads the JSON of quadriga_bench, the GPU peers and the scaling runs."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

BACKENDS = ("serial", "openmp", "cuda")
GPU_PEERS = ("cupy", "pytorch", "torch")
BOOKKEEPING = {
    "family_index",
    "per_family_instance_index",
    "repetitions",
    "repetition_index",
    "threads",
    "iterations",
    "real_time",
    "cpu_time",
    "items_per_second",
    "bytes_per_second",
    "check",
}


class Case(NamedTuple):
    algorithm: str
    name: str
    size: int


@dataclass
class Result:
    milliseconds: float
    bytes_per_second: float | None
    check: float | None
    counters: dict[str, float]


@dataclass
class Run:
    """What was measured on one machine."""

    context: dict[str, Any]
    cases: dict[Case, dict[str, Result]] = field(default_factory=dict)
    scaling: list[dict[str, Any]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def add(self, row: dict[str, Any]) -> None:
        algorithm, name, size, contender = row["name"].split("/")[:4]
        if row.get("error_occurred"):
            self.skipped.append(f"{algorithm}/{name}/{contender}")
            return
        counters = {
            key: value
            for key, value in row.items()
            if key not in BOOKKEEPING and isinstance(value, float | int)
        }
        result = Result(row["real_time"], row.get("bytes_per_second"), row.get("check"), counters)
        self.cases.setdefault(Case(algorithm, name, int(size)), {})[contender] = result

    def rival(self, case: Case, backend: str) -> tuple[str, float] | None:
        """The fastest peer of the backend's kind, and its time over ours."""
        results = self.cases[case]
        peers = [
            name
            for name in results
            if name not in BACKENDS
            and (name in GPU_PEERS) == (backend == "cuda")
            and not (backend == "serial" and name.endswith("_threads"))
        ]
        if backend not in results or not peers:
            return None
        fastest = min(peers, key=lambda name: results[name].milliseconds)
        return fastest, results[fastest].milliseconds / results[backend].milliseconds

    def memory_share(self, case: Case, backend: str) -> float | None:
        """The bytes that any code must move, as a share of what a copy moves in the same time."""
        copy = next((r for c, r in self.cases.items() if c.algorithm == "machine"), {})
        ours, limit = self.cases[case].get(backend), copy.get(backend)
        if not (ours and ours.bytes_per_second and limit and limit.bytes_per_second):
            return None
        return ours.bytes_per_second / limit.bytes_per_second

    def disagreements(self) -> list[Case]:
        return [
            case
            for case, results in self.cases.items()
            if len({r.check for r in results.values() if r.check is not None}) > 1
        ]


def read_runs(paths: list[Path]) -> list[Run]:
    """A file of quadriga_bench starts a run; the other kinds join the one before them."""
    runs: list[Run] = []
    for path in paths:
        try:
            document = json.loads(path.read_text(encoding="utf-8"))
            if "context" in document:
                runs.append(Run(document["context"]))
            if not runs:
                raise ValueError("the first file must come from quadriga_bench")
            for row in document.get("benchmarks", []):
                runs[-1].add(row)
            runs[-1].scaling += document.get("scaling", [])
        except (OSError, ValueError, KeyError) as error:
            raise SystemExit(f"{path}: {error}") from error
    return runs
