"""The report's three plots."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure
from runs import BACKENDS, Case, Run

COLOURS = dict(zip(BACKENDS, ("tab:blue", "tab:purple", "tab:orange", "tab:green"), strict=True))


def time_against_size(run: Run, path: Path) -> bool:
    series: dict[str, list[Case]] = {}
    for case in sorted(case for case in run.cases if case.algorithm != "machine"):
        series.setdefault(f"{case.algorithm}/{case.name}", []).append(case)
    series = {name: cases for name, cases in series.items() if len(cases) > 1}
    if not series:
        return False
    figure = Figure(figsize=(4.5 * len(series), 3.6), layout="constrained")
    panels = figure.subplots(1, len(series), squeeze=False)[0]
    for axes, (name, cases) in zip(panels, series.items(), strict=True):
        for contender in dict.fromkeys(c for case in cases for c in run.cases[case]):
            timed = [case for case in cases if contender in run.cases[case]]
            axes.loglog(
                [case.size for case in timed],
                [run.cases[case][contender].milliseconds for case in timed],
                "o-" if contender in BACKENDS else "s--",
                color=COLOURS.get(contender, "black" if contender == "cupy" else "grey"),
                label=contender,
            )
        axes.set(title=name, xlabel="size", ylabel="ms")
        axes.legend(frameon=False)
    figure.savefig(path, dpi=80)
    return True


def dot_chart(run: Run, value: Callable[[Case, str], float | None], label: str, path: Path) -> bool:
    """A row for each case that has the figure, with a line at 1."""
    cases = [
        case
        for case in run.cases
        if case.algorithm != "machine" and any(value(case, backend) for backend in BACKENDS)
    ]
    if not cases:
        return False
    figure = Figure(figsize=(9, 1 + 0.2 * len(cases)), layout="constrained")
    axes = figure.subplots()
    for backend, colour in COLOURS.items():
        points = [(v, row) for row, case in enumerate(cases) if (v := value(case, backend))]
        if points:
            axes.semilogx(*zip(*points, strict=True), "o", color=colour, label=backend)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_yticks(range(len(cases)), [f"{c.algorithm}/{c.name} {c.size:,}" for c in cases])
    axes.set(xlabel=label, ylim=(len(cases) - 0.5, -0.5))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=80)
    return True


def draw_all(run: Run, folder: Path) -> dict[str, Path]:
    """Returns each plot that the run has figures for, by its caption."""
    folder.mkdir(parents=True, exist_ok=True)

    def ratio(case: Case, backend: str) -> float | None:
        rival = run.rival(case, backend)
        return rival[1] if rival else None

    drawn = {}
    if time_against_size(run, path := folder / "time.png"):
        drawn["Time against size"] = path
    if dot_chart(run, ratio, "the peer's time over ours", path := folder / "ratio.png"):
        drawn["Ratio to the peer"] = path
    if dot_chart(run, run.memory_share, "share of the memory limit", path := folder / "memory.png"):
        drawn["Share of the memory limit"] = path
    return drawn
