"""Turns benchmark runs into a report, compares two of them, or measures MPI scaling."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from runs import BACKENDS, Case, Run, read_runs
from scaling import measure

METHOD = """\
# Performance

`./run bench` writes this page with `bench/report.py`; [benchmarks.md](benchmarks.md) has the
commands, the cases and the peers. A time is Google Benchmark's mean of warm, fenced calls on input
that is already in the backend's memory; of several repetitions, the median. Beside it stands the
time of the fastest peer of that kind on the same machine over ours, so more than 1x is a win, and,
where memory is the limit, the share of our time that only reading or only writing the necessary
bytes would take. Every peer's result was checked, and all backends gave the same one.
"""


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines) + "\n"


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def our_cell(run: Run, case: Case, backend: str) -> str:
    if backend not in run.cases[case]:
        return ""
    notes = []
    if rival := run.rival(case, backend):
        notes.append(f"**{number(rival[1])}x**")
    if share := run.memory_share(case, backend):
        notes.append(f"{share:.0%}")
    return ", ".join([number(run.cases[case][backend].milliseconds), *notes])


def details(run: Run, case: Case) -> str:
    """The counters of our last backend and of the peers."""
    results = run.cases[case]
    ours = [backend for backend in BACKENDS if backend in results][-1:]
    return "; ".join(
        f"{name}: " + ", ".join(f"{key} {number(value)}" for key, value in counters.items())
        for name in [*ours, *(name for name in results if name not in BACKENDS)]
        if (counters := results[name].counters)
    )


def algorithm_section(run: Run, algorithm: str) -> str:
    cases = [case for case in run.cases if case.algorithm == algorithm]
    backends = [b for b in BACKENDS if any(b in run.cases[case] for case in cases)]
    times = [
        [
            case.name,
            f"{case.size:,}",
            *(our_cell(run, case, backend) for backend in backends),
            ", ".join(
                f"{name} {number(result.milliseconds)}"
                for name, result in run.cases[case].items()
                if name not in BACKENDS
            ),
        ]
        for case in cases
    ]
    text = f"### {algorithm}\n\n"
    text += table(["case", "size", *(f"{b}, ms" for b in backends), "peers, ms"], times)
    if counted := [[c.name, f"{c.size:,}", d] for c in cases if (d := details(run, c))]:
        text += "<details><summary>Stages, memory and results</summary>\n\n"
        text += table(["case", "size", "counters"], counted) + "</details>\n\n"
    return text


def losses_section(run: Run) -> str:
    rows = [
        [
            f"{case.algorithm}/{case.name}",
            f"{case.size:,}",
            backend,
            ", ".join(f"{name} {number(ratio)}x" for name, ratio in losses.items()),
        ]
        for case in run.cases
        for backend in BACKENDS
        if (losses := run.losses(case, backend))
    ]
    if not rows:
        return "### Where we lose\n\nNothing was faster with the same hardware or less.\n\n"
    return (
        "### Where we lose\n\nEach peer, and each backend of ours, that is faster with the same "
        "hardware or less, and its time over ours.\n\n"
    ) + table(["case", "size", "backend", "beaten by"], rows)


def pivot(corner: str, cells: dict[tuple[str, str], str]) -> str:
    """A table of cells keyed by row and column, each in the order of its first appearance."""
    rows, columns = (list(dict.fromkeys(key[axis] for key in cells)) for axis in (0, 1))
    body = [[row, *(cells.get((row, column), "") for column in columns)] for row in rows]
    return table([corner, *columns], body)


def scaling_section(run: Run) -> str:
    weak: dict[tuple[str, str], str] = {}
    memory: dict[tuple[str, str], str] = {}
    gpu: dict[tuple[str, str], str] = {}
    for row in sorted(run.scaling, key=lambda row: row["ranks"]):
        case, ranks = row["case"], str(row["ranks"])
        if row["transfers"] != "host":
            if not row["fixed_size"]:
                gpu.setdefault((case, f"{ranks} apart"), number(row["alone_ms"]))
                gpu[case, f"{ranks} {row['transfers']}"] = number(row["together_ms"])
        elif row["fixed_size"]:
            memory[case, ranks] = number(row["peak_mb"])
        else:
            efficiency = row["alone_ms"] / row["together_ms"]
            weak[case, ranks] = f"**{efficiency:.0%}**, {number(row['bytes_sent'] / 1e3)} kB"
    captions = (
        "Weak scaling on one node, a thread to a rank: the time of as many independent runs side "
        "by side over ours, and the most that a rank sent.",
        "The peak resident memory of a rank in MB, input included, as one rank's problem is shared "
        "among more.",
        "Ranks that share one GPU, in ms: independent runs side by side, and ours with transfers "
        "staged through the host or left to a GPU-aware MPI.",
    )
    tables = zip(captions, (weak, memory, gpu), strict=True)
    text = "".join(f"{caption}\n\n{pivot('ranks', cells)}" for caption, cells in tables if cells)
    return text and f"### Across ranks\n\n{text}"


def memory_rates(run: Run) -> str:
    """Of the largest streams, which no cache holds."""
    largest = {case.name: case for case in sorted(run.cases) if case.algorithm == "machine"}
    cells = {
        (name, backend): number(result.bytes_moved / result.milliseconds / 1e6)
        for name, case in largest.items()
        for backend, result in run.cases[case].items()
    }
    return pivot("memory, GB/s", cells) if cells else ""


def machine_section(run: Run, figures: str) -> str:
    context = run.context
    gpu = "" if context["gpu"] == "none" else f", {context['gpu']}"
    text = f"## {context['cpu']}, {context['threads']} threads{gpu}\n\n"
    text += f"Kokkos {context['kokkos']}, {context['compiler']}."
    if run.skipped:
        text += f" Skipped for lack of input: {', '.join(sorted(run.skipped))}."
    text += "\n\n" + memory_rates(run) + figures
    for algorithm in dict.fromkeys(case.algorithm for case in run.cases):
        text += algorithm_section(run, algorithm) if algorithm != "machine" else ""
    return text + losses_section(run) + scaling_section(run)


def write(arguments: argparse.Namespace) -> None:
    from plots import draw_all  # the other commands work without Matplotlib

    runs = read_runs(arguments.files)
    if faults := [fault for run in runs for fault in run.faults()]:
        sys.exit("\n".join(faults))
    folder: Path = arguments.output.parent
    figures = "".join(
        f"![{caption}]({path.relative_to(folder)})\n\n"
        for caption, path in draw_all(runs[0], folder / "plots").items()
    )
    sections = (machine_section(run, figures if run is runs[0] else "") for run in runs)
    arguments.output.write_text(f"{METHOD}\n{''.join(sections).rstrip()}\n", encoding="utf-8")
    if beaten := [
        f"{case}/{backend}"
        for run in runs
        for case in run.cases
        for backend in BACKENDS
        if (run.memory_share(case, backend) or 0) > 1
    ]:
        sys.exit(f"Faster than the memory limit, which is thus mismeasured: {', '.join(beaten)}")


def compare(arguments: argparse.Namespace) -> None:
    (old,), (new,) = read_runs([arguments.old]), read_runs([arguments.new])
    rows = []
    for case, results in new.cases.items():
        for contender, after in results.items():
            if before := old.cases.get(case, {}).get(contender):
                times = number(before.milliseconds), number(after.milliseconds)
                speed_up = f"{before.milliseconds / after.milliseconds:.2f}x"
                result = "DIFFERS" if before.contradicts(after) else "same"
                rows.append([f"{case}/{contender}", *times, speed_up, result])
    print(table(["benchmark", "old, ms", "new, ms", "speed-up", "result"], rows), end="")


def scaling(arguments: argparse.Namespace) -> None:
    rows = [row for ranks in arguments.ranks for row in measure(arguments.program, ranks)]
    json.dump({"scaling": rows}, sys.stdout, indent=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="write|compare|scaling")

    command = commands.add_parser("write", help="tables and plots; fails if a check does")
    command.add_argument("files", nargs="+", type=Path, help="each run, then its peers and scaling")
    command.add_argument("-o", "--output", type=Path, required=True, help="a Markdown file")
    command.set_defaults(action=write)

    command = commands.add_parser("compare", help="two runs or builds, side by side")
    command.add_argument("old", type=Path)
    command.add_argument("new", type=Path)
    command.set_defaults(action=compare)

    command = commands.add_parser("scaling", help="run quadriga_bench_mpi, and print JSON")
    command.add_argument("program", type=Path)
    command.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4, 8, 16])
    command.set_defaults(action=scaling)

    arguments = parser.parse_args()
    arguments.action(arguments)


if __name__ == "__main__":
    main()
