"""Minimising, sampling and annealing."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, Unpack

import numpy as np

from .. import _native
from .._places import Array, Place, current
from .._results import Member, Result, require
from ._models import Model

Figure: TypeAlias = Any
"""A float; for a batch, a NumPy array with one for each model."""
Progress: TypeAlias = Callable[[int, float, float], bool | None]
"""Is given the sweeps done, the energy and the lower bound. Returns False to stop the run."""

STOPS = "sweeps", "gap", "time", "callback", "stalled", "converged"


class MinimizeOptions(TypedDict, total=False):
    gap: float
    absolute_gap: float
    sweeps: int
    extra_sweeps: int
    seconds: float
    seed: int
    progress: Progress | None


class ChainOptions(TypedDict, total=False):
    sweeps: int
    chains: int
    seed: int
    temperature: float
    start: Literal["scanline", "random"]
    scan: Literal["rows", "rows_and_columns"]
    segment: int
    progress: Progress | None
    progress_interval: int


class SampleOptions(ChainOptions, total=False):
    burn_in: int
    keep_every: int
    marginals: bool
    sampler: Literal["automatic", "scanline", "clusters", "tempering"]


class AnnealOptions(ChainOptions, total=False):
    decay: float


class Diagnostics(NamedTuple):
    """Whether a model's chains can be trusted. A figure that the run cannot give is NaN."""

    mixed: bool
    missed_a_phase: bool
    r_hat: float
    effective_samples: float
    site_r_hat: float
    mean_energy: float
    energy_deviation: float
    log_z: float


class _Run(Result):
    sweeps = Member[int]("Those that were done.")
    stopped = Member[str]("'sweeps', 'gap', 'time', 'callback', 'stalled' or 'converged'.")

    def __init__(self, place: Place, held: _native.Held, model: Model) -> None:
        self._place, self._held = place, held
        self._batch, self._sites = model.batch, model.shape
        self._each = (-1,) if model._has_lists else (*model.shape, model.labels)

    def _read(self, name: str) -> Any:
        value = super()._read(name)
        match name:
            case "stopped":
                return STOPS[value]
            case "energy" | "lower_bound" | "doubt":
                return np.array(value) if self._batch else value[0]
            case "ladder":
                return np.reshape(value, (*self._batch, len(value) // self._models()))
            case "diagnostics":
                rows = np.reshape(value, (self._models(), -1)).tolist()
                each = [Diagnostics(bool(row[0]), bool(row[1]), *row[2:]) for row in rows]
                return each if self._batch else each[0]
            case "marginals" | "visits" | "kept" if 0 in value.shape:
                return None
            case "labels":
                return value.reshape((*self._batch, *self._sites))
            case "marginals":
                return value.reshape((*self._batch, *self._each))
            case "chains":
                return value.reshape((self._chains(), *self._sites))
            case "visits":
                return value.reshape((self._chains(), *self._each))
            case "kept":
                return value.reshape((-1, self._chains(), *self._sites))
        return value

    def _models(self) -> int:
        return self._batch[0] if self._batch else 1

    def _chains(self) -> int:
        return int(super()._read("energies").shape[1])


class Minimum(_Run):
    """A labelling of low energy, and a bound on how much lower any other can be."""

    labels = Member[Array]("In the model's shape.")
    energy = Member[Figure]("Of `labels`.")
    lower_bound = Member[Figure]("No labelling has less, up to rounding.")
    doubt = Member[Figure]("0 if `labels` are proven best; above 0.02 they may be far from it.")


class Samples(_Run):
    """Draws from a model. Model m of a batch has the chains from m * chains on."""

    chains = Member[Array]("(chains, ...): the last draw.")
    kept = Member[Array]("(draws, chains, ...) with keep_every; else None.")
    energies = Member[Array]("(sweeps + 1, chains); row 0 is the start.")
    marginals = Member[Array]("(..., labels), or an entry for each listed label; or None.")
    visits = Member[Array]("The counts behind those, for each chain.")
    diagnostics = Member[Any]("Diagnostics; for a batch, a list of them.")
    burn_in = Member[int]("The sweeps that no statistic counts.")
    sampler = Member[str]("The one that made these draws.")
    ladder = Member[Any]("Of tempering: its inverse temperatures, in units of the first.")


class Annealing(_Run):
    """The best labelling that cooling chains have met."""

    labels = Member[Array]("In the model's shape.")
    energy = Member[Figure]("Of `labels`.")
    chains = Member[Array]("(chains, ...): the last draw.")
    energies = Member[Array]("(sweeps + 1, chains); row 0 is the start.")


def _on(model: Model) -> Place:
    if not isinstance(model, Model):
        found = type(model).__name__
        raise TypeError(f"model: expected a GridModel, VolumeModel or GraphModel, found {found}")
    return current(model._place)


def minimize(model: Model, *, initial: Array = None, **options: Unpack[MinimizeOptions]) -> Minimum:
    """Minimises the energy: exactly on a forest or by one cut, and else with a bound.

    Keyword Args:
        initial: A labelling to start from as well. The result is no higher.
        gap, absolute_gap: Stops once energy and bound are this close; by default within 0.1%.
        sweeps: At most so many, by default 40; then `extra_sweeps` while they narrow the gap.
        seconds: A limit, which makes the result depend on the machine.
        seed: Of the random numbers.
        progress: Called as progress(sweeps, energy, lower_bound); returns False to stop.
    """
    place = _on(model)
    return Minimum(place, _native.minimize(place, model._held, (initial, None), options), model)


def sample(
    model: Model,
    *,
    initial: Array = None,
    resume: Samples | None = None,
    **options: Unpack[SampleOptions],
) -> Samples:
    """Runs Gibbs chains whose stationary distribution is exp(-energy / temperature).

    Keyword Args:
        sweeps, chains, seed, temperature: By default 1000, 1, 0 and 1.
        marginals: Counts each site's labels. Check `diagnostics.mixed` before trusting them.
        burn_in: By default the first fifth of the sweeps.
        keep_every: After that, keeps every n-th labelling.
        sampler: What a sweep does.
        start: "random" or "scanline"; or give `initial`, a labelling for each chain.
        resume: Goes on from a run with these options, to the bits of one that never stopped.
        scan, segment: Which lines are drawn as blocks, and how long those are.
        progress: Called every `progress_interval` sweeps, as for `minimize`.
    """
    place = _on(model)
    start = initial, resume and require("resume", resume, Samples)._held
    return Samples(place, _native.sample(place, model._held, start, options), model)


def anneal(
    model: Model,
    *,
    initial: Array = None,
    resume: Annealing | None = None,
    **options: Unpack[AnnealOptions],
) -> Annealing:
    """Runs the chains of `sample` at a falling temperature, and keeps the best labelling.

    With neither `temperature` nor `decay` it cools in several rounds, whose results it fuses.
    """
    place = _on(model)
    start = initial, resume and require("resume", resume, Annealing)._held
    return Annealing(place, _native.anneal(place, model._held, start, options), model)


def energies(model: Model, labels: Array) -> Figure:
    """The energy of a labelling, or of each along a first axis. A batch shares those evenly."""
    found = _native.energies(_on(model), model._held, labels)
    return found[0] if np.ndim(labels) == len(model.shape) else np.array(found)
