"""Delaunay triangulation, and what can be done with a mesh."""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, Unpack

import numpy as np

from . import _native
from ._places import Array, Place, current, place_of
from ._results import Member, Result, array_from, require

Rectangle: TypeAlias = Sequence[float]
"""min_x, min_y, max_x, max_y"""
Interpolation: TypeAlias = Literal["linear", "natural_neighbour", "nearest"]


class RasterGrid(NamedTuple):
    """Entry (row, column) of a raster stands at (x + column * step_x, y + row * step_y)."""

    x: float = 0
    y: float = 0
    step_x: float = 1
    step_y: float = 1


class MeshOptions(TypedDict, total=False):
    canonical_order: bool
    subsets: int
    segments: Array
    holes: Array
    regions: Array
    cover: Literal["convex_hull", "enclosed", "even_odd", "seeded"]
    crossings: Literal["split", "refuse"]
    min_angle: float | None
    max_area: float | None
    region_max_area: Array
    area_field: Array
    area_grid: RasterGrid
    max_new_vertices: int
    periodic: Literal["", "x", "y", "xy"]
    box: Rectangle | None


class Mesh(Result):
    """A triangulation. Later calls rely on its arrays and points, so leave them unchanged.

    A member that does not apply to the mesh is empty.
    """

    triangles = Member[Array]("(t, 3) indices into `points`, counter-clockwise.")
    neighbours = Member[Array]("(t, 3): the triangle across the edge opposite each vertex; or -1.")
    hull = Member[Array]("Of a plain mesh: its hull, counter-clockwise from the least (x, y).")
    first_occurrence = Member[Array]("For each point, the first with the same coordinates.")
    distinct_points = Member[int]("The number of those.")
    boundary_edges = Member[int]("The number of edges with a triangle on one side only.")
    kind = Member[str]("'delaunay', 'constrained', 'periodic' or 'trimmed'.")
    segments = Member[Array]("(t, 3): the segment along the edge opposite each vertex; or -1.")
    regions = Member[Array]("(t): each triangle's region. Those with seeds come first.")
    sources = Member[Array]("(m, 2): the segments that each new vertex was put on; or -1.")
    poor_triangles = Member[Array]("Those that refinement had to leave too thin or too large.")
    offsets = Member[Array]("(t, 3, 2): a corner is at its vertex plus this many periods.")
    box = Member[list[float]]("Of a periodic mesh: the box, rounded so that shifts are exact.")

    def __init__(self, place: Place, held: _native.Held, points: Array) -> None:
        self._place, self._held, self._given = place, held, points

    @property
    def points(self) -> Array:
        """(n + m, 2): the points that were given, wrapped if periodic, and then any new ones."""
        return self._read("vertices") if self._given is None else self._given

    def _read(self, name: str) -> Any:
        value = self._place.read(self._held, name)
        if type(value) is np.ndarray:
            value.setflags(write=False)
        return value


def _on(mesh: Mesh) -> tuple[Place, tuple[object, object]]:
    return current(require("mesh", mesh, Mesh)._place), (mesh._held, mesh._given)


def triangulate(points: Array, **options: Unpack[MeshOptions]) -> Mesh:
    """The exact Delaunay triangulation of (n, 2) points: plain, constrained or periodic.

    Keyword Args:
        segments: (s, 2) pairs of points that edges must join.
        holes: (h, 2), a point in each region that is left out.
        regions: (r, 2), a seed in each region that shall have that row's number.
        cover: "convex_hull" (the default), what segments have "enclosed", what an odd number of
            rings are around, "even_odd", or the regions that are "seeded".
        crossings: Whether to "split" segments that cross (the default), or "refuse" them.
        min_angle: In degrees, up to 30. Vertices are added to meet it.
        max_area: Likewise; `region_max_area` has one for each seed.
        area_field: (rows, columns), the largest area at each node of `area_grid`.
        max_new_vertices: A mesh that needs more is an error.
        periodic: "x", "y" or "xy", the axes along which the sides of `box` are joined.
        box: min_x, min_y, max_x, max_y.
        canonical_order: Puts each triangle's least index first, and sorts the rows.
        subsets: About how many are triangulated apart. It changes only the order of rows.
    """
    place = place_of(points)
    if not hasattr(points, "__dlpack__"):
        points = np.asarray(points)
    held = _native.triangulate(place, points, options)
    has_own_points = options and held.member("kind") != "delaunay"
    return Mesh(place, held, None if has_own_points else points)


def trim(
    mesh: Mesh, *, max_edge: float = math.inf, alpha: float = math.inf, keep: Array = None
) -> Mesh:
    """The triangles with no edge over `max_edge`, no circumradius over `alpha`, and `keep` true."""
    place, source = _on(mesh)
    return Mesh(place, _native.trim(place, source, max_edge, alpha, keep), mesh._given)


def validate(mesh: Mesh) -> None:
    """Checks the mesh exactly, and raises ValueError with its first fault."""
    if fault := _native.validate(*_on(mesh)):
        raise ValueError(fault)


def validate_arrays(
    points: Array, triangles: Array, neighbours: Array, hull: Array, first_occurrence: Array
) -> None:
    """As `validate`, for a Delaunay triangulation that anything has made, in the form of a Mesh."""
    arrays = triangles, neighbours, hull, first_occurrence
    if fault := _native.validate_arrays(place_of(points), points, arrays):
        raise ValueError(fault)


def mesh_edges(mesh: Mesh) -> Array:
    """(e, 2): each edge once, its smaller index first."""
    place, source = _on(mesh)
    return array_from(place, _native.mesh_edges, source)


class BoundaryLoops(Result):
    """Each loop has the mesh on its left: outer ones run counter-clockwise, and holes clockwise."""

    offsets = Member[Array]("Loop i is vertices[offsets[i]:offsets[i + 1]].")
    vertices = Member[Array]("Indices into the mesh's points.")


def boundary_loops(mesh: Mesh) -> BoundaryLoops:
    """The boundary of any mesh."""
    place, source = _on(mesh)
    return BoundaryLoops(place, _native.boundary_loops(place, source))


class VoronoiCells(Result):
    """A convex polygon for each point; empty for a duplicate, and where it misses the box."""

    offsets = Member[Array]("Cell i is vertices[offsets[i]:offsets[i + 1]].")
    vertices = Member[Array]("(v, 2), counter-clockwise.")
    areas = Member[Array]("(n)")


def voronoi(mesh: Mesh, box: Rectangle) -> VoronoiCells:
    """The Voronoi diagram, clipped to `box`: min_x, min_y, max_x, max_y."""
    place, source = _on(mesh)
    return VoronoiCells(place, _native.voronoi(place, source, box))


class VoronoiFaces(Result):
    """The Voronoi diagram as a finite-volume code needs it."""

    offsets = Member[Array]("Cell i has the faces from offsets[i] up to offsets[i + 1].")
    neighbours = Member[Array]("The point across each face; -1 to -4 for a wall: x, then y.")
    lengths = Member[Array]("(f)")
    separations = Member[Array]("(f, 2): from the point to its neighbour, or a wall's unit normal.")
    midpoints = Member[Array]("(f, 2)")
    areas = Member[Array]("(n)")
    centroids = Member[Array]("(n, 2)")


def voronoi_faces(mesh: Mesh, box: Rectangle) -> VoronoiFaces:
    """The faces of the cells of a plain or periodic mesh, with `box` for its walls."""
    place, source = _on(mesh)
    return VoronoiFaces(place, _native.voronoi_faces(place, source, box))


class CompressedRows(NamedTuple):
    """An (n, n) matrix with sorted rows. `csr_matrix(rows, shape=(n, n))` takes it as it is."""

    data: Array
    indices: Array
    indptr: Array


def _matrix(mesh: Mesh, is_laplacian: bool) -> CompressedRows:
    place, source = _on(mesh)
    held = _native.mesh_matrix(place, source, is_laplacian)
    return CompressedRows(*(place.read(held, name) for name in CompressedRows._fields))


def vertex_adjacency(mesh: Mesh) -> CompressedRows:
    """1 for each pair of points that an edge joins."""
    return _matrix(mesh, False)


def cotangent_laplacian(mesh: Mesh) -> CompressedRows:
    """The stiffness matrix of linear finite elements."""
    return _matrix(mesh, True)


class Locations(Result):
    """Where queries are in a mesh."""

    triangles = Member[Array]("(q): the first that holds each query, borders included; or -1.")
    weights = Member[Array]("(q, 3): its barycentric coordinates there.")


def locate(mesh: Mesh, queries: Array) -> Locations:
    """Finds each of the (q, 2) queries, exactly."""
    place, source = _on(mesh)
    return Locations(place, _native.locate(place, source, queries))


def interpolate(
    mesh: Mesh,
    values: Array,
    queries: Array,
    *,
    method: Interpolation = "linear",
    outside_value: float = math.nan,
) -> Array:
    """Interpolates `values`, one for each of the mesh's points, at (q, 2) queries."""
    place, source = _on(mesh)
    return array_from(place, _native.interpolate, source, values, queries, method, outside_value)


def rasterize(
    mesh: Mesh,
    values: Array,
    grid: RasterGrid,
    shape: Sequence[int],
    *,
    method: Interpolation = "linear",
    outside_value: float = math.nan,
) -> Array:
    """As `interpolate`, at the nodes of a grid whose shape is (rows, columns)."""
    place, source = _on(mesh)
    return array_from(place, _native.rasterize, source, values, grid, shape, method, outside_value)
