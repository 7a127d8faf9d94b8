"""Cameras and poses. These are on the host, wherever the points are."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from . import _native

Pose: TypeAlias = Any
"""A 3 x 4 or 4 x 4 matrix [R | t], as a NumPy array or nested lists. None is the identity."""


class Camera(NamedTuple):
    """Pixel centres are at whole (u, v). Its frame has x to the right, y down and z forward.

    `distortion` is in OpenCV's order for "radial_tangential" and "fisheye", and is k1, k2, p1, p2
    for "unified", which also has `xi`. Coefficients that are left out are 0.
    """

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    model: Literal["pinhole", "radial_tangential", "fisheye", "equirectangular", "unified"] = (
        "pinhole"
    )
    distortion: Sequence[float] = ()
    skew: float = 0
    xi: float = 0

    @staticmethod
    def equirectangular(width: int, height: int, lowest: float, highest: float) -> "Camera":
        """A full circle, with z in the middle column, between two elevations in radians."""
        return Camera(*_native.equirectangular_camera(width, height, lowest, highest))

    def scaled(self, width: int, height: int) -> "Camera":
        """The camera of its image resized."""
        return Camera(*_native.scaled(self, width, height))

    def cropped(self, left: int, top: int, width: int, height: int) -> "Camera":
        """The camera of a window of its image."""
        return Camera(*_native.cropped(self, left, top, width, height))

    def valid_radius(self) -> float:
        """How far from the axis the lens model holds. Points beyond are dropped."""
        return float(_native.valid_radius(self))


class Viewpoint(NamedTuple):
    """A camera in a pose. With `at_last_row` its shutter rolls, from the one pose to the other."""

    camera: Camera
    camera_from_world: Pose = None
    at_last_row: Pose = None


def pose_from_quaternion(xyzw: Sequence[float], translation: Sequence[float]) -> Pose:
    """A 4 x 4 matrix, from a quaternion with the scalar last, which is normalised here."""
    return _native.pose_from_quaternion(xyzw, translation)


class Trajectory:
    """The poses world_from_frame at rising times, with steady motion between them."""

    def __init__(self, times: Sequence[float], poses: Sequence[Pose]) -> None:
        self._track: _native.Trajectory = _native.make_trajectory(times, poses)

    def at(self, time: float) -> Pose:
        """world_from_frame, at a time from the first to the last."""
        return _native.pose_at(self._track, time)

    def __matmul__(self, frame_from_mounted: Pose) -> "Trajectory":
        """The trajectory of a frame that is fixed to this one."""
        mounted = Trajectory.__new__(Trajectory)
        mounted._track = _native.mounted(self._track, frame_from_mounted)
        return mounted

    def viewpoint(
        self, camera: Camera, camera_from_frame: Pose, time: float, readout: float = 0
    ) -> Viewpoint:
        """Of a camera whose middle row is taken at `time`, and all its rows within `readout`."""
        poses = _native.viewpoint_at(self._track, camera_from_frame, time, readout)
        return Viewpoint(camera, *poses)
