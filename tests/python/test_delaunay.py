import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import interpolate, sparse, spatial

import quadriga

shapely = pytest.importorskip("shapely")

UNIT = 0, 0, 1, 1
OUTER = [(0, 0), (8, 0), (8, 3), (3, 3), (3, 7), (0, 7)]
INNER = [(1, 1), (2, 1), (2, 2), (1, 2)]
RINGS = [(k, (k + 1) % 6) for k in range(6)] + [(6 + k, 6 + (k + 1) % 4) for k in range(4)]


@pytest.fixture
def points(rng):
    return rng.random((500, 2))


def as_set(rows):
    return {tuple(sorted(row)) for row in np.asarray(rows).tolist()}


def polygons_of(mesh):
    return shapely.polygons(mesh.points[mesh.triangles])


def test_the_mesh_is_scipys(points):
    mesh, theirs = quadriga.triangulate(points), spatial.Delaunay(points)
    assert mesh.points is points
    assert as_set(mesh.triangles) == as_set(theirs.simplices)
    assert set(mesh.hull) == set(spatial.ConvexHull(points).vertices)
    assert (mesh.kind, mesh.distinct_points, mesh.boundary_edges) == (
        "delaunay",
        500,
        len(mesh.hull),
    )
    starts, ends = theirs.vertex_neighbor_vertices
    expected = sparse.csr_matrix((np.ones(len(ends)), ends, starts))
    assert (sparse.csr_matrix(quadriga.vertex_adjacency(mesh)) != expected).nnz == 0
    assert as_set(quadriga.mesh_edges(mesh)) == as_set(np.transpose(expected.nonzero()))
    with pytest.raises(ValueError, match="read-only"):
        mesh.triangles[0, 0] = 10**9


def test_lists_of_integers_duplicates_and_lines():
    mesh = quadriga.triangulate([(0, 0), (4, 0), (0, 3), (4, 0)], canonical_order=True)
    assert_array_equal(mesh.triangles, [(0, 1, 2)])
    assert_array_equal(mesh.first_occurrence, [0, 1, 2, 1])
    assert quadriga.triangulate([(0, 0), (1, 1), (2, 2)]).triangles.shape == (0, 3)
    assert quadriga.triangulate([]).distinct_points == 0
    assert len(quadriga.triangulate(INNER, segments=[], holes=[]).triangles) == 2


def test_validation(points):
    mesh = quadriga.triangulate(points)
    arrays = mesh.triangles, mesh.neighbours, mesh.hull, mesh.first_occurrence
    quadriga.validate(mesh)
    quadriga.validate_arrays(points, *(array.astype(int) for array in arrays))
    with pytest.raises(ValueError, match="triangle"):
        quadriga.validate_arrays(points * (1, 9), *arrays)
    points[:] = points[::-1].copy()
    with pytest.raises(ValueError):
        quadriga.validate(mesh)


def test_queries_are_scipys(points, rng):
    mesh, theirs = quadriga.triangulate(points), spatial.Delaunay(points)
    queries, values = rng.uniform(-0.1, 1.1, (300, 2)), rng.random(500)
    found, simplices = quadriga.locate(mesh, queries), theirs.find_simplex(queries)
    inside = simplices >= 0
    assert_array_equal(found.triangles >= 0, inside)
    corners = mesh.triangles[found.triangles[inside]]
    assert_array_equal(np.sort(corners), np.sort(theirs.simplices[simplices[inside]]))
    assert_allclose((found.weights[inside, :, None] * points[corners]).sum(1), queries[inside])

    linear = interpolate.LinearNDInterpolator(theirs, values, fill_value=-1)
    assert_allclose(quadriga.interpolate(mesh, values, queries, outside_value=-1), linear(queries))
    nearest = quadriga.interpolate(mesh, values, queries[inside], method="nearest")
    assert_array_equal(nearest, interpolate.NearestNDInterpolator(points, values)(queries[inside]))
    plane = quadriga.interpolate(mesh, points @ (2, 3), queries[inside], method="natural_neighbour")
    assert_allclose(plane, queries[inside] @ (2, 3))

    raster = quadriga.rasterize(mesh, values, (0, 1, 0.1, -0.05), (20, 11), outside_value=-1)
    assert_allclose(raster, linear(*np.meshgrid(0.1 * np.arange(11), 1 - 0.05 * np.arange(20))))


def test_the_laplacian_gives_a_planes_dirichlet_energy(points):
    mesh = quadriga.triangulate(points)
    plane = points @ (3, 4)
    energy = plane @ sparse.csr_matrix(quadriga.cotangent_laplacian(mesh)) @ plane
    assert energy == pytest.approx(25 * spatial.ConvexHull(points).volume)


def test_voronoi_cells_are_shapelys(points):
    box = shapely.box(*UNIT)
    diagram = shapely.voronoi_polygons(shapely.multipoints(points), extend_to=box, ordered=True)
    theirs = shapely.intersection(shapely.get_parts(diagram), box)
    mesh = quadriga.triangulate(points)
    cells, faces = quadriga.voronoi(mesh, UNIT), quadriga.voronoi_faces(mesh, UNIT)
    ours = [shapely.Polygon(ring) for ring in np.split(cells.vertices, cells.offsets[1:-1])]
    assert shapely.hausdorff_distance(ours, theirs).max() < 1e-9
    assert_allclose(cells.areas, shapely.area(theirs))
    assert_allclose(faces.centroids, shapely.get_coordinates(shapely.centroid(theirs)))
    assert_allclose(np.add.reduceat(faces.lengths, faces.offsets[:-1]), shapely.length(theirs))
    assert faces.lengths[faces.neighbours == -2].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    "cut",
    [
        {"cover": "even_odd"},
        {"cover": "seeded", "regions": [(5, 1)]},
        {"cover": "enclosed", "holes": [(1.5, 1.5)]},
    ],
)
def test_a_refined_mesh_covers_shapelys_polygon(cut):
    mesh = quadriga.triangulate(OUTER + INNER, segments=RINGS, min_angle=25, max_area=0.2, **cut)
    polygon, triangles = shapely.Polygon(OUTER, [INNER]), polygons_of(mesh)
    assert shapely.union_all(triangles).symmetric_difference(polygon).area < 1e-9
    assert shapely.area(triangles).sum() == pytest.approx(polygon.area)
    assert shapely.area(triangles).max() <= 0.2
    sides = mesh.points[np.roll(mesh.triangles, 1, 1)] - mesh.points[mesh.triangles]
    sides /= np.linalg.norm(sides, axis=2, keepdims=True)
    assert (-sides * np.roll(sides, 1, 1)).sum(2).max() <= np.cos(np.radians(25)) + 1e-12
    assert (mesh.kind, len(mesh.poor_triangles)) == ("constrained", 0)
    assert len(mesh.sources) == len(mesh.points) - 10
    assert_array_equal(mesh.segments >= 0, mesh.neighbours < 0)
    quadriga.validate(mesh)

    loops = quadriga.boundary_loops(mesh)
    rings = [
        shapely.LinearRing(mesh.points[v]) for v in np.split(loops.vertices, loops.offsets[1:-1])
    ]
    assert sorted((ring.is_ccw, round(ring.length, 9)) for ring in rings) == [
        (False, 4),
        (True, 30),
    ]


def test_regions_crossings_and_fields_of_area():
    seeds = {"regions": [(5, 1), (1.5, 1.5)], "region_max_area": [np.inf, 0.01]}
    mesh = quadriga.triangulate(OUTER + INNER, segments=RINGS, cover="enclosed", **seeds)
    areas = shapely.area(polygons_of(mesh))
    assert_allclose(np.bincount(mesh.regions, areas), [35, 1])
    assert areas[mesh.regions == 1].max() <= 0.01 < areas.max()

    grid = quadriga.RasterGrid(1, 1)
    mesh = quadriga.triangulate(INNER, area_field=[[0.001, 0.1]] * 2, area_grid=grid)
    areas, x = shapely.area(polygons_of(mesh)), mesh.points[mesh.triangles, 0].max(1)
    assert (areas <= 0.001 + 0.099 * (x - 1)).all()

    cross = [(0, 2), (1, 3)]
    assert_array_equal(quadriga.triangulate(INNER, segments=cross).points[4:], [(1.5, 1.5)])
    with pytest.raises(ValueError, match="cross"):
        quadriga.triangulate(INNER, segments=cross, crossings="refuse")
    with pytest.raises(ValueError, match="max_new_vertices"):
        quadriga.triangulate(INNER, max_area=1e-4, max_new_vertices=10)


def test_a_periodic_mesh_is_scipys_of_nine_copies(points):
    mesh = quadriga.triangulate(points, periodic="xy", box=UNIT)
    shifts = np.argwhere(np.ones((3, 3))) - 1
    copies = spatial.Delaunay((mesh.points + shifts[:, None]).reshape(-1, 2)).simplices
    assert as_set(mesh.triangles) == as_set(copies[(copies // 500 == 4).any(1)] % 500)
    corners = mesh.points[mesh.triangles] + mesh.offsets
    assert shapely.area(shapely.polygons(corners)).sum() == pytest.approx(1)
    assert mesh.box == list(UNIT)
    assert quadriga.voronoi_faces(mesh, UNIT).neighbours.min() >= 0


def test_trimming(points, rng):
    mesh = quadriga.triangulate(points)
    sides = np.linalg.norm(points[mesh.triangles] - points[np.roll(mesh.triangles, 1, 1)], axis=2)
    radii = sides.prod(1) / (4 * shapely.area(polygons_of(mesh)))
    keep = rng.random(len(radii)) < 0.9
    trimmed = quadriga.trim(mesh, max_edge=0.09, alpha=0.05, keep=keep)
    assert_array_equal(
        trimmed.triangles, mesh.triangles[keep & (sides.max(1) <= 0.09) & (radii <= 0.05)]
    )
    assert (trimmed.kind, trimmed.points is points) == ("trimmed", True)
