"""The tables of a detector's modules, laid out as the structs of clustering_types.hpp."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._places import Array, Place

MAX_WIDTHS = 16

GEOMETRY = np.dtype(
    [
        ("origin", "f8", 2),
        ("pitch", "f8", 2),
        ("centre", "f8", 3),
        ("axes", "f8", (2, 3)),
        ("is_measured", "?", 2),
    ],
    align=True,
)
READOUT = np.dtype(
    [
        ("min_value", "f4"),
        ("is_digital", "?"),
        ("widths", "u1", 2),
        ("variances", "f8", (2, MAX_WIDTHS)),
    ],
    align=True,
)
BINS = np.dtype([("count", "u4", 2), ("first_edge", "u4", 2)])


def _table(modules: int, row: Any, **columns: Any) -> Any:
    table = np.zeros(modules, row)
    for name, column in columns.items():
        try:
            table[name] = column
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    return table


def _readout(modules: int, min_value: Array, is_digital: Array, variances: Array) -> Any:
    table = _table(modules, READOUT, min_value=min_value, is_digital=is_digital)
    if variances is not None:
        variances = np.asarray(variances, float)
        if variances.shape[:-1] not in ((2,), (modules, 2)) or variances.shape[-1] > MAX_WIDTHS:
            raise ValueError(f"variances: expected (modules, 2, at most {MAX_WIDTHS} widths)")
        is_listed = ~np.isnan(variances)
        table["widths"] = is_listed.sum(-1)
        table["variances"][..., : variances.shape[-1]] = np.where(is_listed, variances, 0)
    return table


def _bins(modules: int, edges: Sequence[Sequence[Array]]) -> tuple[Any, Any]:
    if len(edges) != modules or any(len(pair) != 2 for pair in edges):
        raise ValueError(f"edges: expected a pair for each of the {modules} modules")
    lists = [np.ravel([] if axis is None else axis) for pair in edges for axis in pair]
    lengths = np.array([len(axis) for axis in lists], int)
    if (lengths == 1).any():
        raise ValueError("edges: an axis needs two or more")
    count, first = np.maximum(lengths - 1, 0), np.cumsum(lengths) - lengths
    table = _table(modules, BINS, count=count.reshape(-1, 2), first_edge=first.reshape(-1, 2))
    return table, np.concatenate([np.empty(0), *lists])


class Detector:
    """The modules that cells index. Each column is given once for all, or with a row for each.

    Columns are lists or arrays on the host. They are copied, and sent once to each device.

    Args:
        modules: Their number.
        origin, pitch: A cell's local position is origin + (channel + 1/2) * pitch.
        centre, axes: A local (u, v) is at centre + u * axes[0] + v * axes[1] in space.
        is_measured: False for the long axis of a strip module.
        min_value: The module's own threshold.
        is_digital: Whether a cluster's centre is the middle of its box.
        variances: (2, widths): by a cluster's width along each axis, padded with NaN.
        edges: For each module a pair: the edges of each axis's uneven bins, or None.
    """

    def __init__(
        self,
        modules: int,
        *,
        origin: Array = 0,
        pitch: Array = 1,
        centre: Array = 0,
        axes: Array = ((1, 0, 0), (0, 1, 0)),
        is_measured: Array = True,
        min_value: Array = None,
        is_digital: Array = None,
        variances: Array = None,
        edges: Sequence[Sequence[Array]] | None = None,
    ) -> None:
        placing = {"origin": origin, "pitch": pitch, "centre": centre, "axes": axes}
        tables = {"geometry": _table(modules, GEOMETRY, is_measured=is_measured, **placing)}
        if not (min_value is None and is_digital is None and variances is None):
            least = -math.inf if min_value is None else min_value
            is_digital = False if is_digital is None else is_digital
            tables["readout"] = _readout(modules, least, is_digital, variances)
        if edges is not None:
            tables["bins"], tables["edges"] = _bins(modules, edges)
        self._tables = {
            name: rows.view("u1").reshape(-1, rows.itemsize) if rows.dtype.names else rows
            for name, rows in tables.items()
        }
        self._uploads: dict[tuple[type, int], dict[str, Array]] = {}


def tables_on(place: Place, detector: Detector | None) -> dict[str, Array] | None:
    if detector is None:
        return None
    if not isinstance(detector, Detector):
        raise TypeError(f"detector: expected a Detector, found {type(detector).__name__}")
    key = type(place), place.device
    if key not in detector._uploads:
        detector._uploads[key] = {name: place.upload(t) for name, t in detector._tables.items()}
    return detector._uploads[key]
