"""Energies on grids, volumes and graphs."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from .. import _native
from .._places import Array, Place, current, place_of


class Pairwise(NamedTuple):
    """The cost weight * min(distance(a, b), truncate) of the labels a and b on neighbours."""

    distance: Literal["potts", "linear", "quadratic"] = "potts"
    weight: float = 1
    truncate: float = math.inf


class LabelLists(NamedTuple):
    """Node i may take labels[starts[i]:starts[i + 1]], at the same entries of `costs`."""

    starts: Array
    labels: Array
    costs: Array


def _pair_costs(pairwise: Pairwise | Array) -> object:
    if pairwise is None or isinstance(pairwise, int | float | str):
        raise TypeError(f"pairwise: expected a Pairwise or a table, found {pairwise!r}")
    return (pairwise, None) if isinstance(pairwise, Pairwise) else (None, pairwise)


class Model:
    """A checked float32 copy of an energy. Costs of 1e15 or more are hard constraints."""

    shape: tuple[int, ...]
    """Of one labelling."""
    labels: int
    """Their number."""
    batch: tuple[int, ...] = ()
    """(models,) for a batch of grids. Results then have that axis too."""

    def __init__(self, place: Place, held: _native.Held, axes: Sequence[str]) -> None:
        self._place, self._held = place, held
        self.shape = tuple([held.member(axis) for axis in axes])
        self.labels = held.member("labels")
        self._has_lists = False

    def _set_weights(self, *weights: Array) -> None:
        _native.set_weights(current(self._place), self._held, weights)

    def clamp(self, labels: Array) -> None:
        """Fixes each site to its entry of `labels`, unless that is -1."""
        _native.clamp(current(self._place), self._held, labels)


class GridModel(Model):
    """An energy on a 4-connected grid.

    Args:
        unary: (height, width, labels), or (models, height, width, labels) for a batch.
        pairwise: A Pairwise, or a (labels, labels) table, indexed by the left or upper one first.
        periodic: Letters of "xy", of which x is the width.
    """

    def __init__(self, unary: Array, pairwise: Pairwise | Array, *, periodic: str = "") -> None:
        place = place_of(unary)
        held = _native.make_grid(place, unary, _pair_costs(pairwise), periodic, False)
        super().__init__(place, held, ("height", "width"))
        if getattr(unary, "ndim", 3) == 4 or held.member("models") > 1:
            self.batch = (held.member("models"),)

    def set_weights(self, horizontal: Array, vertical: Array) -> None:
        """Takes (height, width - 1) and (height - 1, width); a periodic axis has one more."""
        self._set_weights(horizontal, vertical)


class VolumeModel(Model):
    """As a GridModel, 6-connected, for `unary` of (depth, height, width, labels)."""

    def __init__(self, unary: Array, pairwise: Pairwise | Array, *, periodic: str = "") -> None:
        place = place_of(unary)
        held = _native.make_grid(place, unary, _pair_costs(pairwise), periodic, True)
        super().__init__(place, held, ("depth", "height", "width"))

    def set_weights(self, horizontal: Array, vertical: Array, deep: Array) -> None:
        """Each is (depth, height, width), less one along its own axis unless that is periodic."""
        self._set_weights(horizontal, vertical, deep)


class GraphModel(Model):
    """An energy on any graph.

    Args:
        unary: (nodes, labels), or LabelLists.
        edges: (edges, 2).
        pairwise: A Pairwise, a (labels, labels) table, or (edges, labels, labels).
        colors: Differ between neighbours, and set the order in which `minimize` visits the nodes.
    """

    def __init__(
        self,
        unary: Array | LabelLists,
        edges: Array,
        pairwise: Pairwise | Array,
        *,
        colors: Array = None,
    ) -> None:
        has_lists = isinstance(unary, LabelLists)
        costs = (unary.costs, unary.starts, unary.labels) if has_lists else (unary, None, None)
        place = place_of(costs[0])
        held = _native.make_graph(place, costs, edges, _pair_costs(pairwise), colors)
        super().__init__(place, held, ("width",))
        self._has_lists = has_lists

    def set_weights(self, weights: Array) -> None:
        """Takes one for each edge."""
        self._set_weights(weights)


class Neighbours(NamedTuple):
    """The (edges, 2) of a GraphModel, and weights of 1 over their lengths."""

    edges: Array
    weights: Array


def grid_neighbours(
    shape: Sequence[int], neighbours: int, *, periodic: str = "", like: Array = None
) -> Neighbours:
    """Joins each pixel to 4 or 8 neighbours, or each voxel to 6, 18 or 26, in row-major order.

    The arrays are of the kind of `like`, or NumPy's.
    """
    place = place_of(like)
    held = _native.join_neighbours(place, shape, neighbours, periodic)
    return Neighbours(place.read(held, "edges"), place.read(held, "weights"))
