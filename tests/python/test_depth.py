import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation, Slerp

import quadriga

CAMERA = quadriga.Camera(160, 120, 150, 140, 79.5, 60.2)
MATRIX = np.array([[150, 0, 79.5], [0, 140, 60.2], [0, 0, 1]])
TURN, SHIFT = np.array([0.1, -0.2, 0.05]), np.array([0.3, -0.1, 0.5])


def pose(turn, shift):
    return np.block([[cv2.Rodrigues(np.array(turn, float))[0], np.c_[shift]], [0, 0, 0, 1]])


POSE = pose(TURN, SHIFT)


@pytest.fixture
def points(rng):
    return rng.uniform((-3, -3, 4), (3, 3, 9), (20000, 3))


def moved(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def z_buffer(positions, depths):
    column, row = np.floor(positions + 0.5).astype(int).T
    index = np.full((CAMERA.height, CAMERA.width), -1)
    for i in np.argsort(-depths):
        if 0 <= column[i] < CAMERA.width and 0 <= row[i] < CAMERA.height:
            index[row[i], column[i]] = i
    return index


@pytest.mark.parametrize(
    ("model", "distortion"),
    [
        ("pinhole", np.zeros((1, 5))),
        ("radial_tangential", np.array([[-0.1, 0.02, 0.001, -0.002, 0.001]])),
        ("fisheye", np.array([[0.05], [-0.01], [0.002], [0]])),
    ],
)
def test_points_fall_where_opencv_projects_them(points, model, distortion):
    camera = CAMERA._replace(model=model, distortion=distortion)
    project = cv2.fisheye.projectPoints if model == "fisheye" else cv2.projectPoints
    positions = project(points[None], TURN, SHIFT, MATRIX, distortion)[0].reshape(-1, 2)
    depths = moved(POSE, points)[:, 2]
    index = z_buffer(positions, depths)

    image = quadriga.render_depth(points, camera, POSE, with_index=True)
    assert_array_equal(image.index, index)
    assert_allclose(image.depth, np.where(index < 0, 0, depths[index]), rtol=1e-6)
    projected = quadriga.project(points, camera, POSE[:3].tolist(), occlusion_filter=False)
    assert_allclose(projected.positions, positions, atol=1e-9)
    assert_array_equal(projected.is_visible, projected.pixels >= 0, strict=True)

    back = quadriga.unproject(image.depth, camera, POSE)
    centres = project(back.points[None], TURN, SHIFT, MATRIX, distortion)[0].reshape(-1, 2)
    assert_allclose(centres, np.argwhere(index >= 0)[:, ::-1], atol=1e-6)


def test_options():
    def render(**options):
        return quadriga.render_depth([[0, 0, 2], [3, 0, 12]], CAMERA, **options).depth

    assert_array_equal(np.unique(render()), [0, 2, 12])
    assert_array_equal(np.unique(render(min_depth=3)), [0, 12])
    assert_array_equal(np.unique(render(max_depth=3)), [0, 2])
    assert render(kind="range").max() == pytest.approx(np.hypot(3, 12))
    assert np.count_nonzero(render(splat_radius=2)) == 50
    assert np.count_nonzero(render(splat_radius=9, splat_size=0.03)) == 10

    fence = [(x, y, 5) for x in (-0.1, 0.1) for y in (-0.1, 0.1)] + [(0, 0, 20)]
    for chosen, seen in (False, True), (quadriga.OcclusionFilter(5), False):
        assert quadriga.project(fence, CAMERA, occlusion_filter=chosen).is_visible[-1] == seen


def test_every_source_gives_the_same_image(points):
    points = (points * 64).round().astype(np.float32) / 64
    expected = quadriga.render_depth(points, CAMERA, with_index=True)
    origin = np.array([5e5, 4e6, 100])
    window = quadriga.ScanWindow(2, 10000)
    assert window.push(points[:10], None) == 0
    assert window.push(points[10000:][::-1].copy()[::-1], pose([0, 0, 0], origin)) == 10000
    assert window.push(points[:10000], pose([0, 0, 0], origin)) == 0
    for source in quadriga.Cloud(points, origin), quadriga.PointMap(points, origin), window:
        image = quadriga.render_depth(source, CAMERA, pose([0, 0, 0], -origin), with_index=True)
        assert_array_equal(image.index, expected.index)


def test_a_rig_and_its_colours(points, rng):
    rig = [quadriga.Viewpoint(CAMERA, POSE), quadriga.Viewpoint(CAMERA.scaled(80, 60))]
    for view, image in zip(rig, quadriga.render_rig(points, rig), strict=True):
        assert_array_equal(image.depth, quadriga.render_depth(points, view).depth)

    photos = [rng.integers(1, 255, (v.camera.height, v.camera.width, 3), np.uint8) for v in rig]
    colours, views = quadriga.colour_points(points, rig, photos, occlusion_filter=False)
    assert set(views) == {-1, 0, 1}
    assert not colours[views < 0].any()
    for k, photo in enumerate(photos):
        pixels = quadriga.project(points, rig[k]).pixels[views == k]
        assert_array_equal(colours[views == k], photo.reshape(-1, 3)[pixels])


@pytest.mark.parametrize("dtype", ["i1", "i2", "f4", "i8"])
def test_attributes(points, rng, dtype):
    image = quadriga.render_depth(points, CAMERA, with_index=True)
    table = rng.integers(0, 100, (len(points), 3)).astype(dtype)
    for attributes in table, table[:, 1], table[::-1, ::-1]:
        expected = attributes[image.index]
        expected[image.index < 0] = -7
        assert_array_equal(quadriga.gather_attributes(image, attributes, -7), expected, strict=True)


def test_cameras():
    assert CAMERA.scaled(320, 240) == quadriga.Camera(320, 240, 300, 280, 159.5, 120.9)
    assert CAMERA.cropped(10, 0, 50, 50)[:5] == (50, 50, 150, 140, 69.5)
    barrel = CAMERA._replace(model="radial_tangential", distortion=[-1 / 12])
    assert barrel.valid_radius() == pytest.approx(2, rel=1e-3)
    panorama = quadriga.Camera.equirectangular(360, 90, -0.5, 0.5)
    assert quadriga.render_depth([[0, 0, -4]], panorama).depth.max() == 4


def test_motion_is_scipys_slerp(points, rng):
    turns = Rotation.from_rotvec([[0, 0, 0], TURN])
    end = quadriga.pose_from_quaternion(turns[1].as_quat(), SHIFT)
    assert_allclose(end, POSE, atol=1e-15)
    drive = quadriga.Trajectory([10, 12], [np.eye(4), end])
    assert_allclose(drive.at(11), pose(TURN / 2, SHIFT / 2), atol=1e-14)
    assert_allclose((drive @ POSE).at(11), drive.at(11) @ POSE, atol=1e-14)
    view = drive.viewpoint(CAMERA, POSE, 11, readout=1)
    assert_allclose(view.at_last_row, POSE @ np.linalg.inv(drive.at(11.5)), atol=1e-14)

    share = rng.random(len(points))
    world = Slerp([0, 1], turns)(share).apply(points) + share[:, None] * SHIFT
    expected = np.c_[moved(np.linalg.inv(end), world), share]
    scan = np.c_[points, share]
    assert_allclose(
        quadriga.deskew(scan, share, quadriga.Sweep(0, 1, None, end)), expected, atol=1e-9
    )
    assert_allclose(quadriga.deskew(scan, 2 * share - 2, drive, 12), expected, atol=1e-9)


def test_boxes(points):
    box = quadriga.Box(pose(TURN, [0, 0, 6]), (2, 3, 1))
    inside = (abs(moved(np.linalg.inv(box.pose), points)) <= np.divide(box.size, 2)).all(1)
    assert inside.any()
    assert_array_equal(quadriga.exclude(points, [box]), np.where(inside[:, None], np.nan, points))
