"""Depth images of point clouds."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias, TypedDict, Unpack

from . import _native
from ._cameras import Camera, Pose, Trajectory, Viewpoint
from ._places import Array, Place, current, place_of
from ._results import Member, Result, array_from, require

DepthKind: TypeAlias = Literal["z", "range"]


class OcclusionFilter(NamedTuple):
    """Empties the pixels that show background through the gaps of a nearer surface.

    A `radius` of 0 takes the gaps from the points. Nearer means by the fraction `margin`, or 0.1.
    """

    radius: int = 0
    margin: float | None = None


class ProjectOptions(TypedDict, total=False):
    kind: DepthKind
    min_depth: float
    max_depth: float
    occlusion_filter: bool | OcclusionFilter


class RenderOptions(ProjectOptions, total=False):
    with_index: bool
    splat_radius: int
    splat_size: float
    follows_surface: bool
    thread_images: Literal["automatic", "shared", "one_each"]


class Cloud(NamedTuple):
    """Points relative to an origin, so that float32 serves far from the world's."""

    points: Array
    origin: Sequence[float]


class _Store:
    _place: Place
    _held: _native.Held


class PointMap(_Store):
    """A sorted copy of a large cloud, of which rendering skips what the camera cannot see."""

    def __init__(self, points: Array, origin: Sequence[float] = (0, 0, 0)) -> None:
        self._place = place_of(points)
        self._held = _native.make_map(self._place, points, origin)


class ScanWindow(_Store):
    """The latest scans of a moving sensor. It lives where the array `like` does, or in NumPy."""

    def __init__(self, scans: int, points_per_scan: int, *, like: Array = None) -> None:
        self._place = place_of(like)
        self._held = _native.make_window(self._place, scans, points_per_scan)

    def push(self, points: Array, world_from_sensor: Pose) -> int:
        """Copies a scan over the oldest, if full. Returns its first point's index in images."""
        return int(_native.push_scan(current(self._place), self._held, points, world_from_sensor))


Source: TypeAlias = Array | Cloud | PointMap | ScanWindow


def _on(source: Source) -> tuple[Place, object]:
    if isinstance(source, _Store):
        return current(source._place), (source._held, None, None)
    if isinstance(source, Cloud):
        return place_of(source.points), (None, *source)
    return place_of(source), (None, source, None)


def _seen(camera: Camera | Viewpoint, camera_from_world: Pose = None) -> object:
    if isinstance(camera, Camera):
        return camera, camera_from_world, None
    if not isinstance(camera, Viewpoint):
        raise TypeError(f"camera: expected a Camera or a Viewpoint, found {type(camera).__name__}")
    if camera_from_world is not None:
        raise TypeError("camera_from_world: the Viewpoint has a pose already")
    return camera


class DepthImage(Result):
    """The nearest point in each pixel."""

    depth = Member[Array]("(height, width) of float32; 0 where empty.")
    index = Member[Array]("With with_index: the point in each pixel, or -1.")


def render_depth(
    points: Source,
    camera: Camera | Viewpoint,
    camera_from_world: Pose = None,
    **options: Unpack[RenderOptions],
) -> DepthImage:
    """Renders (n, 3) world points, or a Cloud, PointMap or ScanWindow. More columns are ignored.

    Keyword Args:
        kind: Depth is along the axis, "z" (the default), or the "range".
        min_depth, max_depth: Points outside these are dropped.
        with_index: Also gives the point in each pixel.
        splat_radius: A point covers the square of pixels up to this far from its own.
        splat_size: If positive, that square's side in the points' units, up to `splat_radius`.
        follows_surface: Splats fill only empty pixels, along the slope of their surface.
        occlusion_filter: True, or an OcclusionFilter.
        thread_images: Changes time and memory on a CPU, and never the result.
    """
    place, source = _on(points)
    (held,) = _native.render_depth(place, source, (_seen(camera, camera_from_world),), options)
    return DepthImage(place, held)


def render_rig(
    points: Source, viewpoints: Sequence[Viewpoint], **options: Unpack[RenderOptions]
) -> list[DepthImage]:
    """As `render_depth` for each viewpoint. A GPU reads the points once for several."""
    place, source = _on(points)
    images = _native.render_depth(place, source, [_seen(view) for view in viewpoints], options)
    return [DepthImage(place, held) for held in images]


def gather_attributes(image: DepthImage, attributes: Array, background: float = 0) -> Array:
    """Looks up (n) or (n, channels) attributes in an image that was rendered with_index."""
    place = current(require("image", image, DepthImage)._place)
    image._require_indices("index", len(attributes))
    return array_from(place, _native.gather_attributes, image._held, attributes, background)


class ProjectedPoints(Result):
    """A row for each point."""

    positions = Member[Array]("(n, 2): u and v, also outside the image; NaN if it is dropped.")
    pixels = Member[Array]("row * width + column; or -1.")
    depths = Member[Array]("0 if it is dropped.")
    is_visible = Member[Array]("Whether it is in the image, and nothing hides it.")


def project(
    points: Source,
    camera: Camera | Viewpoint,
    camera_from_world: Pose = None,
    **options: Unpack[ProjectOptions],
) -> ProjectedPoints:
    """Where each point is in the image. The occlusion filter is on, unless it is False."""
    place, source = _on(points)
    held = _native.project(place, source, _seen(camera, camera_from_world), options)
    return ProjectedPoints(place, held)


class ColouredPoints(NamedTuple):
    """Each point's colour and the image that it is from; 0 and -1 if none sees it."""

    colours: Array
    views: Array


def colour_points(
    points: Source,
    viewpoints: Sequence[Viewpoint],
    images: Sequence[Array],
    **options: Unpack[ProjectOptions],
) -> ColouredPoints:
    """Gives each point its pixel of the image in which it is visible and largest."""
    place, source = _on(points)
    seen = [_seen(view) for view in viewpoints]
    colours, views = _native.colour_points(place, source, seen, images, options)
    return ColouredPoints(place.read(colours, "array"), place.read(views, "views"))


class UnprojectedPoints(Result):
    """The filled pixels of a depth image."""

    points = Member[Array]("(n, 3), in the world.")
    pixels = Member[Array]("row * width + column, rising.")


def unproject(
    depth: Array,
    camera: Camera | Viewpoint,
    camera_from_world: Pose = None,
    *,
    kind: DepthKind = "z",
) -> UnprojectedPoints:
    """The point at the centre of each pixel whose depth is positive and finite."""
    place = place_of(depth)
    held = _native.unproject(place, depth, _seen(camera, camera_from_world), kind)
    return UnprojectedPoints(place, held)


class Sweep(NamedTuple):
    """The motion of a sensor while it took one scan. The poses are world_from_sensor."""

    start_time: float
    end_time: float
    start: Pose
    end: Pose


def deskew(
    points: Array, times: Array, motion: Sweep | Trajectory, time: float | None = None
) -> Array:
    """A copy of the scan, with each point moved from the sensor's frame at its own time.

    For a Sweep that is into the frame at its end. For a Trajectory it is into the frame at `time`,
    from which `times` then count.
    """
    place = place_of(points)
    if isinstance(motion, Trajectory) == (time is None):
        raise TypeError("deskew: a Trajectory needs a `time`, and a Sweep takes none")
    if isinstance(motion, Trajectory):
        return array_from(place, _native.deskew_along, points, times, motion._track, time)
    return array_from(place, _native.deskew, points, times, motion)


class Box(NamedTuple):
    """`pose` takes the frame at its centre to that of the points. `size` is its edges' lengths."""

    pose: Pose
    size: Sequence[float]


def exclude(points: Array, boxes: Sequence[Box]) -> Array:
    """A copy with NaN for the points in or on a box, so that all others keep their indices."""
    return array_from(place_of(points), _native.exclude, points, boxes)
