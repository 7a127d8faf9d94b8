import pickle

import numpy as np
import pytest

import quadriga
from quadriga import mrf

CAMERA = quadriga.Camera(8, 8, 5, 5, 4, 4)
POINTS, IMAGE, UNARY = np.eye(3), np.eye(3), np.zeros((3, 3, 2))
SHIFTED = quadriga.pose_from_quaternion((0, 0, 0, 1), (1, 2, 3))


def model():
    return mrf.GridModel(UNARY, mrf.Pairwise())


def image():
    return quadriga.render_depth(POINTS, CAMERA, with_index=True)


BAD_VALUES = {
    "points: expected 2 columns, found 3": lambda: quadriga.triangulate(POINTS),
    "points: expected 2 axes, found 1": lambda: quadriga.triangulate([1.0, 2.0]),
    "points: element 1 is outside": lambda: quadriga.triangulate([(0, 2**53 + 1)]),
    "go together": lambda: quadriga.triangulate(POINTS[:, :2], periodic="x"),
    "box: expected 4 entries": lambda: quadriga.triangulate(POINTS[:, :2], box=(0, 1)),
    "no call takes an array of 5 axes": lambda: quadriga.find_image_clusters(np.ones((1,) * 5)),
    "connectivity: expected one of": lambda: quadriga.label(IMAGE, connectivity=5),
    "structure: expected": lambda: quadriga.label(IMAGE, np.eye(3)),
    "periodic: expected letters of 'xyz'": lambda: quadriga.label(IMAGE, periodic="w"),
    "min_size: 1099511627776 is out of range": lambda: quadriga.label(IMAGE, min_size=2**40),
    "channel0: element 1 is outside": lambda: quadriga.find_clusters([0, -1], [0, 0]),
    "channel1": lambda: quadriga.find_clusters([0, 1], [0]),
    "pitch: could not broadcast": lambda: quadriga.Detector(2, pitch=(1, 2, 3)),
    "time.window": lambda: quadriga.ClusterStream().push([0], [0], time=[0]),
    "3 x 4 or 4 x 4": lambda: quadriga.render_depth(POINTS, CAMERA, np.eye(3)),
    "last row": lambda: quadriga.render_depth(POINTS, CAMERA, SHIFTED.T),
    "fx": lambda: quadriga.render_depth(POINTS, CAMERA._replace(fx=0)),
    "expected 14 entries": lambda: CAMERA._replace(distortion=np.ones(15)).valid_radius(),
    "there are 2 attributes": lambda: quadriga.gather_attributes(image(), [1, 2]),
    "cannot hold -1": lambda: quadriga.gather_attributes(image(), np.ones(3, "u1"), -1),
    "seed: -1 is out of range": lambda: mrf.sample(model(), seed=-1),
    "labels: expected 1 to": lambda: mrf.stereo_costs(IMAGE, IMAGE, -3),
    "horizontal weights": lambda: model().set_weights(IMAGE, IMAGE),
    "cannot start from": lambda: mrf.minimize(model(), initial=[[0]]),
    "edges: element 1": lambda: mrf.GraphModel(UNARY[0], [(0, 2**32 + 1)], mrf.Pairwise()),
}
BAD_TYPES = {
    "points: expected bool, integers": lambda: quadriga.triangulate("points.csv"),
    "image: expected bool": lambda: quadriga.label(IMAGE + 1j),
    "float32 or float64": lambda: quadriga.label(IMAGE.astype("f2")),
    "mask would be lost": lambda: quadriga.label(np.ma.masked_equal(IMAGE, 1)),
    "image: the array is missing": lambda: quadriga.find_image_clusters(None),
    "unexpected keyword argument 'min_sise'": lambda: quadriga.label(IMAGE, min_sise=2),
    "min_size: expected an integer, found float": lambda: quadriga.label(IMAGE, min_size=2.5),
    "min_value: expected a number": lambda: quadriga.label(IMAGE, min_value="1"),
    "equal_values: expected True or False": lambda: quadriga.label(IMAGE, equal_values="no"),
    "channel0: expected integers": lambda: quadriga.find_clusters([0.5], [0]),
    "mesh: expected a Mesh": lambda: quadriga.mesh_edges(POINTS),
    "camera: expected a Camera": lambda: quadriga.render_depth(POINTS, np.eye(3)),
    "camera_from_world": lambda: quadriga.render_depth(POINTS, CAMERA, "pose"),
    "progress: expected a function": lambda: mrf.minimize(model(), progress=1),
    "resume: expected a Samples": lambda: mrf.sample(model(), resume=mrf.minimize(model())),
    "expected a Clusters": lambda: quadriga.list_members(quadriga.enqueue_clusters([1], [1])),
    "expected a Pairwise or a table": lambda: mrf.GridModel(UNARY, None),
    "cannot be pickled": lambda: pickle.dumps(image()),
}


@pytest.mark.parametrize("message", [*BAD_VALUES, *BAD_TYPES])
def test_bad_input_says_what_is_wrong(message):
    with pytest.raises(ValueError if message in BAD_VALUES else TypeError, match=message):
        (BAD_VALUES | BAD_TYPES)[message]()
    assert quadriga.label(IMAGE)[1] == 3


def test_an_error_has_its_code_and_index():
    with pytest.raises(quadriga.Error) as raised:
        quadriga.triangulate([(0, 0), (1, 0), (np.nan, 1)])
    for error in raised.value, pickle.loads(pickle.dumps(raised.value)):
        assert (error.code, error.index) == ("value", 2)


def test_a_callbacks_exception_comes_through():
    with pytest.raises(ZeroDivisionError):
        mrf.sample(model(), progress=lambda *_: 1 / 0)
    with pytest.raises(RuntimeError, match="a callback"):
        mrf.sample(model(), progress=lambda *_: quadriga.label(IMAGE))
    assert mrf.sample(model(), sweeps=20).sweeps == 20


@pytest.mark.parametrize("package", [quadriga, mrf])
def test_every_function_has_a_docstring_and_types(package):
    functions = [getattr(package, name) for name in package.__all__ if name.islower()]
    for function in filter(callable, functions):
        assert function.__doc__ and "return" in function.__annotations__, function
