"""Unary costs and weights from images of (height, width) or (height, width, channels)."""

import math

from .. import _native
from .._places import Array, place_of
from .._results import array_from


def stereo_costs(
    left: Array,
    right: Array,
    labels: int,
    *,
    birchfield_tomasi: bool = False,
    squared: bool = False,
    cap: float | None = None,
) -> Array:
    """costs[y, x, d] compares left[y, x] with right[y, x - d], up to `cap`, by default 60.

    `birchfield_tomasi` forgives half a pixel's shift, and `squared` squares each difference.
    """
    options = birchfield_tomasi, squared, cap
    return array_from(place_of(left), _native.stereo_costs, left, right, labels, *options)


def segmentation_costs(image: Array, colors: Array) -> Array:
    """costs[y, x, l] is the Euclidean distance from the pixel to colors[l]."""
    return array_from(place_of(image), _native.segmentation_costs, image, colors)


def denoising_costs(
    image: Array, labels: int, *, cap: float = math.inf, white: float | None = None
) -> Array:
    """costs[y, x, l] = min((grey - l)^2, cap). `white` is the sample that the last label means."""
    return inpainting_costs(image, None, labels, cap=cap, white=white)


def inpainting_costs(
    image: Array, known: Array, labels: int, *, cap: float = math.inf, white: float | None = None
) -> Array:
    """As `denoising_costs`, but all labels cost 0 where `known` is 0."""
    return array_from(place_of(image), _native.denoising_costs, image, known, labels, cap, white)


def contrast_weights(image: Array, threshold: float, weight: float) -> tuple[Array, Array]:
    """For `set_weights`: `weight` where pixels differ by less than `threshold`, and else 1."""
    place = place_of(image)
    horizontal, vertical = _native.contrast_weights(place, image, threshold, weight)
    return place.read(horizontal, "array"), place.read(vertical, "array")
