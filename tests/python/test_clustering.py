import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components

import quadriga

EIGHT = np.ones((3, 3))


def lit_image(rng, shape=(70, 150)):
    return (rng.random(shape) < 0.3) * rng.integers(1, 200, shape)


@pytest.mark.parametrize("shape", [(300,), (61, 200), (9, 20, 70), (1, 1), (0, 5)])
def test_label_is_scipys(rng, shape):
    mask = rng.random(shape) < 0.4
    reaches = range(1, len(shape) + 1)
    for structure in None, *(ndimage.generate_binary_structure(len(shape), k) for k in reaches):
        labels, count = quadriga.label(mask, structure)
        expected, expected_count = ndimage.label(mask, structure)
        assert_array_equal(labels, expected, strict=True)
        assert count == expected_count


def test_label_counts_from_one_over_full_words_and_dropped_clusters():
    mask = np.zeros((5, 200), bool)
    mask[0, 7] = mask[2] = mask[4, :130] = True
    assert_array_equal(quadriga.label(mask)[0], ndimage.label(mask)[0])
    labels, count = quadriga.label(mask, min_size=2)
    assert count == 2
    assert_array_equal(labels, np.maximum(ndimage.label(mask)[0] - 1, 0))


@pytest.mark.parametrize(
    "dtype", ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8", ">f4", ">i2"]
)
def test_pixels_of_every_type(rng, dtype):
    mask = rng.random((20, 90)) < 0.5
    assert_array_equal(quadriga.label(mask.astype(dtype))[0], ndimage.label(mask)[0])


def test_measurements_are_opencvs(rng):
    mask = (rng.random((80, 120)) < 0.3).astype(np.uint8)
    clusters = quadriga.find_image_clusters(mask)
    count, labels, stats, centroids = cv2.connectedComponentsWithStatsWithAlgorithm(
        mask, 8, cv2.CV_32S, cv2.CCL_WU
    )
    found = clusters.measurements
    assert clusters.count == count - 1
    assert_array_equal(clusters.labels, labels - 1)
    assert_array_equal(found.min_channel, stats[1:, :2])
    assert_array_equal(found.max_channel - found.min_channel + 1, stats[1:, 2:4])
    assert_array_equal(found.size, stats[1:, 4])
    assert_allclose(found.centre - 0.5, centroids[1:], atol=1e-12)


def test_volumes_and_frames(rng):
    volume = (rng.random((6, 15, 20)) < 0.1) * rng.integers(1, 9, (6, 15, 20))
    labels, count = ndimage.label(volume, np.ones((3, 3, 3)))
    found = quadriga.find_volume_clusters(volume).measurements
    centres = ndimage.center_of_mass(volume, labels, range(1, count + 1))
    assert_allclose(found.centre[:, ::-1] - 0.5, centres, atol=1e-12)
    assert_array_equal(found.charge, ndimage.sum_labels(volume, labels, range(1, count + 1)))

    z, y, x = np.nonzero(volume)
    voxels = quadriga.find_clusters(x, y, volume[z, y, x], channel2=z)
    assert_array_equal(voxels.labels, labels[z, y, x] - 1)
    assert_array_equal(voxels.measurements.covariance, found.covariance)

    frames = quadriga.find_frame_clusters(volume)
    counts = [ndimage.label(frame, EIGHT)[1] for frame in volume]
    assert_array_equal(np.bincount(frames.measurements.module), counts)


def test_options_of_dense_arrays():
    image = np.array([[5, 0, 1, 2, 0, 5]])
    assert quadriga.label(image)[1] == 3
    assert quadriga.label(image, periodic="x")[1] == 2
    assert quadriga.label(image, periodic="y")[1] == 3
    assert quadriga.label(image, equal_values=True)[1] == 4
    assert quadriga.label(image, seed_value=3)[1] == 2
    assert quadriga.label(image, min_charge=4)[1] == 2
    assert quadriga.label(image, mask=image == 5)[1] == 1
    maps = {"pedestal": np.ones_like(image), "noise": np.full(image.shape, 2.0)}
    assert_array_equal(quadriga.label(image, min_significance=2, **maps)[0], [[1, 0, 0, 0, 0, 2]])


def test_cells_in_any_order(rng):
    image = lit_image(rng)
    y, x = rng.permutation(np.argwhere(image)).T
    clusters = quadriga.find_clusters(x, y, image[y, x])
    labels, count = ndimage.label(image, EIGHT)
    assert clusters.count == count == quadriga.find_clusters(x, y, labels_only=True).count
    assert_array_equal(clusters.labels, labels[y, x] - 1)
    centres = ndimage.center_of_mass(image, labels, range(1, count + 1))
    assert_allclose(clusters.measurements.centre[:, ::-1] - 0.5, centres, atol=1e-12)

    members = quadriga.list_members(clusters)
    assert_array_equal(members.cells, np.argsort(clusters.labels, kind="stable"))
    assert_array_equal(np.diff(members.offsets), np.bincount(clusters.labels))

    assert_array_equal(quadriga.enqueue_clusters(x, y).count, [-1])
    assert_array_equal(quadriga.enqueue_clusters(*np.nonzero(image)[::-1]).count, [count])


def test_a_detector():
    detector = quadriga.Detector(
        4,
        origin=(-1, -2),
        pitch=[(0.5, 0.25), (1, 1), (1, 1), (2, 2)],
        centre=[(0, 0, 10), (0, 0, 20), (0, 0, 30), (0, 0, 40)],
        axes=((0, 1, 0), (1, 0, 0)),
        is_measured=[(True, True), (True, False), (True, True), (True, True)],
        min_value=[0, 0, 0, 2],
        is_digital=[False, True, False, False],
        variances=[[[np.nan] * 2] * 2] * 3 + [[[7, 8], [9, np.nan]]],
        edges=[(None, None), (None, None), ([0, 1, 4], None), (None, None)],
    )
    module, channel0, value = [0, 1, 1, 2, 3, 3], [2, 0, 1, 1, 0, 1], [1, 1, 9, 1, 1, 5]
    clusters = quadriga.find_clusters(channel0, [0] * 6, value, module=module, detector=detector)
    found = clusters.measurements
    assert_array_equal(clusters.labels, [0, 1, 1, 2, -1, 3])
    assert_allclose(found.centre, [(0.25, -1.875), (0, -1.5), (2.5, -1.5), (2, -1)])
    assert_allclose(found.variance[3], (7, 9))
    spacepoints = quadriga.make_spacepoints(clusters, detector)
    assert_array_equal(spacepoints.measurements, [0, 2, 3])
    assert_allclose(spacepoints.positions[0], (-1.875, 0.25, 10))


def test_a_stream_finds_the_pairs_that_are_near_in_space_and_time(rng):
    x, y = rng.integers(0, 12, (2, 600))
    time = np.sort(rng.choice(6000, 600, replace=False))
    near = (
        (abs(x - x[:, None]) <= 1) & (abs(y - y[:, None]) <= 1) & (abs(time - time[:, None]) <= 90)
    )
    count, labels = connected_components(near)

    stream = quadriga.ClusterStream(time_window=90, pedestal=np.zeros((12, 12), np.int16))
    steps = [stream.push(x[k], y[k], time=time[k]) for k in np.split(np.arange(600), 6)]
    assert stream.held_hits > 0
    quadriga.find_clusters(x + 100, y + 100)  # takes the memory of converted arguments
    steps.append(stream.finish())
    found, first = np.empty(600, int), 0
    for step in steps:
        found[step.hits] = first + step.labels
        first += step.count
    assert (first, stream.held_hits) == (count, 0)
    assert_array_equal(found, labels)


def test_components_are_scipys(rng):
    graph = sparse.csr_matrix(rng.random((300, 300)) < 0.002)
    found = quadriga.find_components(graph.indptr, graph.indices)
    count, labels = connected_components(graph, directed=False)
    assert found.count == count
    assert_array_equal(found.labels, labels)


def test_label_compares_in_the_arrays_own_type():
    assert quadriga.label([[1e-60, 0, np.nan, 0, 1.0]])[1] == 2
    assert quadriga.label([[0.7 - 1e-9, 0, 1]], min_value=0.7)[1] == 1
    assert quadriga.label([[2**24 + 3, 0, 2**25]], min_value=2**24 + 4)[1] == 1


def test_indices_that_the_caller_has_changed_are_refused():
    clusters = quadriga.find_image_clusters(np.eye(4))
    clusters.labels[0, 0] = 1000
    with pytest.raises(ValueError, match="labels: it has an entry"):
        quadriga.list_members(clusters)
    points = np.array([[0.0, 0, 1]])
    camera = quadriga.Camera(width=4, height=4, fx=1, fy=1, cx=1.5, cy=1.5)
    image = quadriga.render_depth(points, camera, np.eye(4), with_index=True)
    image.index[0, 0] = 2**31 - 1
    with pytest.raises(ValueError, match="index: it has an entry"):
        quadriga.gather_attributes(image, points)
