"""Connected components of detector cells, images, volumes and graphs."""

import math
from functools import cached_property
from numbers import Real
from typing import Any, Literal, TypedDict, Unpack

import numpy as np

from . import _native
from ._detector import Detector, tables_on
from ._places import Array, Place, current, place_of
from ._results import Member, Result, require


class ClusterOptions(TypedDict, total=False):
    """The keyword options of every clustering call.

    Keyword Args:
        connectivity: 8 (the default) or 4; with three axes 26 (the default), 18 or 6.
        min_value: Cells below it join no cluster.
        seed_value: A cluster needs one cell of at least this.
        min_size, min_charge: Smaller clusters are dropped.
        pedestal, noise, mask: (rows, columns), or with a leading axis of modules or planes.
        min_significance, seed_significance: Thresholds in units of the noise.
        time_window: Neighbours link only if at most this many ticks apart.
        weighted_time: Also fills `time_offsets`.
        duplicates: What a repeated cell is worth.
        binary_weights: Every cell weighs the same in the centre and the covariance.
        variance: "spread", as in traccc, or "per_cell", as in the ACTS examples.
        labels_only: Leaves the measurements empty.
        equal_values: Pixels link only if their values are equal.
        periodic: Letters of "xyz", of which x is an array's last axis.
        aggregation: Changes the time taken, and never the result.
    """

    connectivity: Literal[4, 8, 6, 18, 26, "along_channel0", "along_channel1"]
    min_value: float
    seed_value: float
    min_size: int
    min_charge: float
    pedestal: Array
    noise: Array
    mask: Array
    min_significance: float
    seed_significance: float
    time_window: int | None
    weighted_time: bool
    duplicates: Literal["sum", "max", "first", "refuse"]
    binary_weights: bool
    variance: Literal["spread", "per_cell"]
    labels_only: bool
    equal_values: bool
    periodic: str
    aggregation: Literal["automatic", "gather", "scatter"]


class Measurements(Result):
    """A row for each cluster. Columns go by channel: an image's column, row and plane."""

    module = Member[Array]("Or the frame.")
    size = Member[Array]("The number of distinct cells.")
    time = Member[Array]("That of the earliest cell.")
    min_channel = Member[Array]("(count, axes)")
    max_channel = Member[Array]("(count, axes)")
    centre = Member[Array]("(count, axes). A pixel's own is its channel + 1/2.")
    variance = Member[Array]("(count, axes)")
    covariance = Member[Array]("With three axes (count, 3): of 0 and 1, 0 and 2, and 1 and 2.")
    charge = Member[Array]("The sum of the values.")


class _Measured(Result):
    @cached_property
    def measurements(self) -> Measurements:
        return Measurements(self._place, self._held)


class EnqueuedClusters(_Measured):
    """The measurements have a row for each cell, of which only the first `count[0]` are written."""

    labels = Member[Array]("For each cell its cluster, or -1.")
    count = Member[Array]("One element. If it is -1 the cells were unsorted or bad: nothing holds.")
    time_offsets = Member[Array]("With weighted_time: each mean time, after the earliest.")


class Clusters(_Measured):
    """Clusters are numbered from 0 by their first cell or pixel."""

    labels = Member[Array]("For each cell or pixel its cluster, or -1.")
    count = Member[int]("The number of clusters.")


class CellClusters(Clusters):
    """Clusters are numbered from 0 by module, channel2, channel1, channel0 and time."""

    time_offsets = Member[Array]("With weighted_time: each mean time, after the earliest.")


class FinishedClusters(CellClusters):
    """The clusters that one step of a stream has finished, in order of time."""

    hits = Member[Array]("Those that `labels` is for, by their place in the whole run.")


class Components(Result):
    """Components are numbered from 0 by their least vertex."""

    labels = Member[Array]("For each vertex.")
    count = Member[int]("The number of components.")


def _connectivity_of(structure: Array, axes: int) -> int:
    given = np.asarray(structure) != 0
    steps = np.abs(np.indices((3,) * axes) - 1).sum(0)
    for reach, connectivity in enumerate((6, 18, 26), start=1):
        if np.array_equal(given, steps <= reach):
            return connectivity
    raise ValueError(f"structure: expected one of generate_binary_structure({axes}, ...)")


_OPTIONS_OF_A_MASK = {"connectivity", "min_size", "min_value", "periodic"}


def _rounds_to_float(array: Array, has_threshold: bool) -> bool:
    """Whether the kernels' float32 could change which pixels are lit."""
    kind = str(array.dtype)
    return kind.endswith("float64") or (has_threshold and kind.endswith(("int32", "int64")))


def label(
    input: Array, structure: Array = None, **options: Unpack[ClusterOptions]
) -> tuple[Array, int]:
    """As scipy.ndimage.label, for one to three axes: returns the labels and their number.

    Labels count from 1, and 0 is the background: pixels that are 0, NaN or below `min_value`.
    Neighbours share a face, unless `structure` or `connectivity` says otherwise. The options are
    those of `ClusterOptions`.
    """
    place = place_of(input)
    if not hasattr(input, "__dlpack__"):
        input = np.asarray(input)
    axes = input.ndim
    if not 1 <= axes <= 3:
        raise ValueError(f"input: expected 1 to 3 axes, found {axes}")
    request: dict[str, Any] = {"connectivity": 6, **options, "labels_only": True}
    if structure is not None:
        if "connectivity" in options:
            raise TypeError("label: give a structure or a connectivity, not both")
        request["connectivity"] = _connectivity_of(structure, axes)
    if options.keys() <= _OPTIONS_OF_A_MASK and _rounds_to_float(input, "min_value" in options):
        least = request.get("min_value", -np.inf)
        if isinstance(least, Real) and not math.isnan(least):  # else the library says what is wrong
            input = (input != 0) & (input >= least)
            request.pop("min_value", None)
    kind = "volume" if axes == 3 else "image"
    held = _native.find_dense_clusters(place, input[None] if axes == 1 else input, kind, 1, request)
    labels = place.read(held, "labels")
    return labels[0] if axes == 1 else labels, held.member("count")


def _dense(pixels: Array, kind: str, options: ClusterOptions) -> Clusters:
    place = place_of(pixels)
    return Clusters(place, _native.find_dense_clusters(place, pixels, kind, 0, options))


def find_image_clusters(image: Array, **options: Unpack[ClusterOptions]) -> Clusters:
    """Labels and measures a (height, width) array. See `ClusterOptions`."""
    return _dense(image, "image", options)


def find_frame_clusters(frames: Array, **options: Unpack[ClusterOptions]) -> Clusters:
    """Labels and measures each image of (frames, height, width). See `ClusterOptions`."""
    return _dense(frames, "frames", options)


def find_volume_clusters(volume: Array, **options: Unpack[ClusterOptions]) -> Clusters:
    """Labels and measures a (depth, height, width) array. See `ClusterOptions`."""
    return _dense(volume, "volume", options)


def find_clusters(
    channel0: Array,
    channel1: Array,
    value: Array = None,
    *,
    module: Array = None,
    time: Array = None,
    channel2: Array = None,
    detector: Detector | None = None,
    **options: Unpack[ClusterOptions],
) -> CellClusters:
    """Labels and measures sparse cells in any order. See `ClusterOptions`.

    The arrays have an entry for each cell. Without `value` each is worth 1, and without `module`
    all are in module 0. `time` is in whole ticks. With `channel2` the cells are voxels.
    """
    place = place_of(channel0)
    cells = module, channel0, channel1, channel2, value, time
    held = _native.find_clusters(place, cells, tables_on(place, detector), options)
    return CellClusters(place, held)


def enqueue_clusters(
    channel0: Array,
    channel1: Array,
    value: Array = None,
    *,
    module: Array = None,
    time: Array = None,
    detector: Detector | None = None,
    **options: Unpack[ClusterOptions],
) -> EnqueuedClusters:
    """As `find_clusters` for sorted cells of 32 bits, but does not wait for the GPU."""
    place = place_of(channel0)
    cells = module, channel0, channel1, None, value, time
    held = _native.enqueue_clusters(place, cells, tables_on(place, detector), options)
    return EnqueuedClusters(place, held)


def find_components(indptr: Array, indices: Array) -> Components:
    """The components of a graph in compressed rows. An edge may be listed once or twice."""
    place = place_of(indptr)
    return Components(place, _native.find_components(place, indptr, indices))


class ClusterMembers(Result):
    """The cells of each cluster, in rising order."""

    offsets = Member[Array]("Cluster c has cells[offsets[c]:offsets[c + 1]].")
    cells = Member[Array]("Positions in the flattened labels.")


def list_members(clusters: Clusters | Components) -> ClusterMembers:
    """Lists the cells, pixels or vertices of each cluster."""
    if not isinstance(clusters, Components):
        require("clusters", clusters, Clusters)
    clusters._require_indices("labels", clusters.count)
    place = current(clusters._place)
    return ClusterMembers(place, _native.list_members(place, clusters._held))


class Spacepoints(Result):
    """The two-dimensional measurements, in space."""

    positions = Member[Array]("(s, 3)")
    measurements = Member[Array]("The row of the measurements behind each.")


def make_spacepoints(clusters: CellClusters, detector: Detector) -> Spacepoints:
    """Places the measurements of `find_clusters` in the detector."""
    place = current(require("clusters", clusters, CellClusters)._place)
    held = _native.make_spacepoints(place, clusters._held, tables_on(place, detector))
    return Spacepoints(place, held)


class ClusterStream:
    """Clusters a run of hits that arrives in chunks, to the bits of one call on all of it.

    It needs the option `time_window`. No hit may be more than `max_disorder` ticks before any that
    came earlier. It lives where its first chunk does. See `ClusterOptions`.
    """

    def __init__(
        self,
        *,
        max_disorder: int = 0,
        detector: Detector | None = None,
        **options: Unpack[ClusterOptions],
    ) -> None:
        self._max_disorder, self._detector, self._options = max_disorder, detector, options
        self._opened: tuple[Place, _native.Held] | None = None
        self.held_hits = 0
        """The number of hits whose clusters are not yet finished."""

    def push(
        self,
        channel0: Array,
        channel1: Array,
        value: Array = None,
        *,
        time: Array,
        module: Array = None,
    ) -> FinishedClusters:
        """Takes a chunk. If a hit is bad or too late this raises, and the stream is as it was."""
        return self._advance(place_of(channel0), (module, channel0, channel1, None, value, time))

    def finish(self) -> FinishedClusters:
        """Gives all clusters that are left. The stream can then take a new run."""
        return self._advance(current(self._opened[0]) if self._opened else place_of(None), None)

    def _advance(self, place: Place, chunk: object) -> FinishedClusters:
        if self._opened is None:
            self._opened = place, _native.open_stream(place, self._max_disorder, self._options)
        tables = tables_on(place, self._detector)
        held = _native.advance_stream(place, self._opened[1], chunk, tables, self._options)
        self.held_hits = held.member("held_hits")
        return FinishedClusters(place, held)
