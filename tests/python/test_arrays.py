"""Every call gives NumPy's bits from every library, device and layout."""

import gc
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import quadriga
from quadriga import mrf

CAMERA = quadriga.Camera(64, 48, 50, 50, 32, 24)


def delaunay(put, rng):
    points, queries = put(rng.random((900, 2))), put(rng.random((50, 2), np.float32))
    values, box = put(rng.random(900)), (0, 0, 1, 1)
    mesh = quadriga.triangulate(points)
    quadriga.validate(mesh)
    segments = put(np.arange(8).reshape(4, 2))
    fine = quadriga.triangulate(points, segments=segments, regions=[(0.5, 0.5)], min_angle=20)
    torus = quadriga.triangulate(points, periodic="xy", box=box)
    trimmed = quadriga.trim(mesh, alpha=0.05, keep=put(rng.random(len(mesh.triangles)) < 0.9))
    yield from (mesh.triangles, mesh.neighbours, mesh.segments, quadriga.mesh_edges(mesh))
    yield from (
        fine.triangles,
        fine.points,
        torus.offsets,
        quadriga.boundary_loops(trimmed).vertices,
    )
    yield from (quadriga.voronoi(mesh, box).vertices, quadriga.voronoi_faces(torus, box).lengths)
    yield from (quadriga.locate(mesh, queries).weights, *quadriga.cotangent_laplacian(mesh))
    yield quadriga.interpolate(mesh, values, queries, method="natural_neighbour")
    yield quadriga.rasterize(mesh, values, (0, 0, 0.1, 0.1), (9, 8))


def images(put, rng):
    volume = (rng.random((5, 40, 130)) < 0.3) * rng.random((5, 40, 130), np.float32)
    yield quadriga.label(put(volume[0] > 0))[0]
    yield quadriga.label(put(volume[0, 0]))[0]
    yield quadriga.find_image_clusters(put(np.zeros((3, 3)))).measurements.centre
    maps = {"pedestal": put(volume[1] / 9), "mask": put(volume[2] > 0.9), "min_value": 0.01}
    for find in quadriga.find_frame_clusters, quadriga.find_volume_clusters:
        clusters = find(put(volume), **maps)
        found = clusters.measurements
        yield from (clusters.labels, found.size, found.min_channel, found.centre, found.covariance)
    yield quadriga.list_members(clusters).cells
    yield quadriga.find_components(put(np.arange(51)), put(rng.integers(0, 50, 50))).labels


def cells(put, rng):
    x, y, module = (put(column) for column in rng.integers(0, 30, (3, 4000), np.int32))
    value, time = put(rng.integers(1, 99, 4000)), put(np.arange(4000))
    detector = quadriga.Detector(30, pitch=(0.05, 0.1), min_value=3)
    clusters = quadriga.find_clusters(x, y, value, module=module, detector=detector)
    yield from (clusters.labels, clusters.measurements.variance)
    yield quadriga.make_spacepoints(clusters, detector).positions
    yield quadriga.enqueue_clusters(time, time).count
    stream = quadriga.ClusterStream(time_window=20, weighted_time=True)
    yield stream.push(x, y, value, time=time).time_offsets
    yield stream.finish().hits


def depth(put, rng):
    points = put(rng.uniform(-4, 9, (5000, 4)).astype(np.float32))
    pose = quadriga.pose_from_quaternion((0.1, 0, 0, 1), (0, 0, 1))
    window = quadriga.ScanWindow(2, 5000, like=points)
    window.push(points, pose)
    for source in window, quadriga.PointMap(points), points:
        image = quadriga.render_depth(source, CAMERA, pose, with_index=True, occlusion_filter=True)
        yield from (image.depth, image.index)
    yield quadriga.gather_attributes(image, points)
    yield quadriga.unproject(image.depth, CAMERA).points
    yield quadriga.project(points, CAMERA).is_visible
    photo = put(rng.integers(0, 255, (48, 64, 3), np.uint8))
    yield from quadriga.colour_points(points, [quadriga.Viewpoint(CAMERA)], [photo])
    yield quadriga.deskew(points, put(rng.random(5000)), quadriga.Sweep(0, 1, None, pose))
    yield quadriga.exclude(points, [quadriga.Box(pose, (3, 3, 3))])


def fields(put, rng):
    left, right = (put(image) for image in rng.integers(0, 255, (2, 20, 30, 3), np.uint8))
    costs = mrf.stereo_costs(left, right, 5, cap=400)
    model = mrf.GridModel(costs, put(30 * rng.random((5, 5))))
    model.set_weights(*mrf.contrast_weights(left, 80, 2))
    model.clamp(put(np.where(rng.random((20, 30)) < 0.1, 2, -1)))
    best = mrf.minimize(model, sweeps=5)
    samples = mrf.sample(model, initial=best.labels, sweeps=10, marginals=True, sampler="scanline")
    yield from (costs, best.labels, samples.marginals, samples.energies)
    yield mrf.anneal(model, sweeps=10).labels
    edges, weights = mrf.grid_neighbours((9, 9), 8, like=left)
    graph = mrf.GraphModel(put(rng.random((81, 2))), edges, mrf.Pairwise(weight=0.1))
    graph.set_weights(weights)
    yield mrf.minimize(graph).labels


@pytest.fixture(params=[delaunay, images, cells, depth, fields])
def calls(request):
    return lambda put: list(request.param(put, np.random.default_rng(3)))


def assert_same_bits(found, expected):
    for k, (ours, theirs) in enumerate(zip(found, expected, strict=True)):
        assert (k, ours.dtype, ours.shape) == (k, theirs.dtype, theirs.shape)
        assert ours.tobytes() == theirs.tobytes(), k


def test_every_library(calls, library):
    found = calls(library.put)
    assert [k for k, array in enumerate(found) if not library.owns(array)] == []
    assert_same_bits([library.get(array) for array in found], calls(np.asarray))


def every_third(array, put=np.asarray):
    return put(np.repeat(array, 3, -1))[..., 1::3]


def backwards(array, put=np.asarray):
    return put(np.flip(array).copy())[(slice(None, None, -1),) * array.ndim]


def read_only(array):
    return np.broadcast_to(array, array.shape)


def in_records(array):
    records = np.zeros(array.shape, [("flag", "u1"), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


@pytest.mark.parametrize(
    "layout", [np.asfortranarray, every_third, backwards, read_only, in_records]
)
def test_every_layout(calls, layout):
    assert_same_bits(calls(layout), calls(np.asarray))


def test_strided_arrays_of_other_libraries(calls, library):
    if library.name == "jax":
        pytest.skip("JAX has no strides")
    for layout in [every_third, backwards] if library.name == "cupy" else [every_third]:
        found = calls(lambda array, layout=layout: layout(array, library.put))
        assert_same_bits([library.get(array) for array in found], calls(np.asarray))


def test_a_broadcast_array():
    stripes = np.broadcast_to(np.arange(200) % 2, (90, 200))
    assert quadriga.label(stripes)[1] == quadriga.label(stripes.T)[1] == 100


def test_arrays_go_in_and_out_without_a_copy(rng):
    cloud = rng.random((200000, 6))[::2, 1:4]
    quadriga.render_depth(cloud, CAMERA)
    tracemalloc.start()
    image = quadriga.render_depth(cloud, CAMERA.scaled(640, 480)).depth
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < image.nbytes / 20


def test_a_mesh_reads_the_callers_own_memory(library, rng):
    if library.name == "jax":
        pytest.skip("JAX's arrays cannot change")
    points = library.put(rng.random((50, 3)))[:, 1:]
    mesh = quadriga.triangulate(points)
    points[:, 0] *= -1
    with pytest.raises(ValueError):
        quadriga.validate(mesh)


def test_memory_is_reused_only_once_nothing_refers_to_it(rng):
    masks = rng.random((6, 50, 50)) < 0.5
    kept = [quadriga.label(mask)[0][10:] for mask in masks]
    copies = [view.copy() for view in kept]
    addresses = {quadriga.label(mask)[0].ctypes.data for mask in masks}
    quadriga.release_memory()
    gc.collect()
    assert len(addresses) == 1
    assert_array_equal(kept, copies)
    assert_array_equal(kept[0], quadriga.label(masks[0])[0][10:])
