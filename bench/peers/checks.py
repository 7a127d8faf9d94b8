"""Checks of the peers' results. `xp` is NumPy or CuPy, whichever holds the arrays."""

from fractions import Fraction
from types import ModuleType
from typing import Any

Array = Any


def scrambled(xp: ModuleType, words: Array) -> Array:
    """As in bench/support/digest.hpp."""
    half, factor = xp.uint64(32), xp.uint64(0x9E3779B97F4A7C15)
    for _ in range(2):
        words = (words ^ (words >> half)) * factor
    return words ^ (words >> half)


def partition_digest(xp: ModuleType, labels: Array) -> int:
    """As in bench/clustering/partition_digest.hpp, with 0 as the background."""
    items = xp.flatnonzero(labels)
    _, first, cluster = xp.unique(labels.ravel()[items], return_index=True, return_inverse=True)
    words = items.astype(xp.uint64) << xp.uint64(32) | items[first][cluster].astype(xp.uint64)
    return int(scrambled(xp, words).sum()) >> 16


def depth_digest(xp: ModuleType, depths: Array) -> int:
    """The "check" of bench/depth: the floats' bits as the digits of a number in base 31."""
    bits = depths.ravel().view(xp.uint32)[::-1]
    powers = xp.cumprod(xp.full(bits.size - 1, 31, dtype=xp.uint32), dtype=xp.uint32)
    return (int(bits[0]) + int((bits[1:] * powers).sum())) % 2**32


def turn_terms(ax: Array, ay: Array, bx: Array, by: Array) -> list[Array]:
    """Their sum is positive if the origin, a and b turn counter-clockwise."""
    return [ax * by, -ay * bx]


def circle_terms(ax: Array, ay: Array, bx: Array, by: Array, cx: Array, cy: Array) -> list[Array]:
    """Their sum is positive if the origin is inside the circle of a counter-clockwise a, b, c."""
    return [
        (x * x + y * y) * term
        for x, y, others in (
            (ax, ay, (bx, by, cx, cy)),
            (bx, by, (cx, cy, ax, ay)),
            (cx, cy, (ax, ay, bx, by)),
        )
        for term in turn_terms(*others)
    ]


def signs(xp: ModuleType, points: Array, origins: Array, *others: Array) -> Array:
    """The exact sign of a turn, given two other vertices, or of the circle test, given three."""
    terms_of = turn_terms if len(others) == 2 else circle_terms
    offsets = [points[other, axis] - points[origins, axis] for other in others for axis in (0, 1)]
    terms = terms_of(*offsets)
    total, magnitude = sum(terms), sum(abs(term) for term in terms)
    result = xp.sign(total)
    doubtful = abs(total) <= 1e-14 * magnitude  # 90 roundings; there are at most 14
    if bool((points == xp.rint(points)).all()):
        doubtful &= magnitude >= 2**53  # below that, whole numbers are exact
    rows = xp.flatnonzero(doubtful)
    corners = xp.stack([points[vertices[rows]] for vertices in (origins, *others)], axis=1)
    for row, (origin, *rest) in zip(rows.tolist(), corners.tolist(), strict=True):
        exact = sum(terms_of(*(Fraction(p[k]) - Fraction(origin[k]) for p in rest for k in (0, 1))))
        result[row] = (exact > 0) - (exact < 0)
    return result


def delaunay_faults(xp: ModuleType, points: Array, triangles: Array) -> int:
    """0 if the triangles are a Delaunay mesh of the distinct points, however they break ties.

    Triangles that pair up across their edges, inside one convex outline, cover it once; and such a
    mesh is Delaunay if each pair is.
    """
    count = len(points)
    a, b, c = triangles.astype(xp.int64).T
    turns = signs(xp, points, a, b, c)
    b, c = xp.where(turns < 0, c, b), xp.where(turns < 0, b, c)
    tails, heads, apexes = (xp.concatenate(v) for v in ((a, b, c), (b, c, a), (c, a, b)))

    # Sorting brings the two sides of an edge together.
    edges = xp.minimum(tails, heads) * count + xp.maximum(tails, heads)
    order = xp.argsort(edges)
    is_pair = edges[order[:-1]] == edges[order[1:]]
    near, far = order[:-1][is_pair], order[1:][is_pair]
    is_open = xp.ones(len(edges), dtype=bool)
    is_open[near] = is_open[far] = False

    outline = tails[is_open]
    following = xp.zeros(count, dtype=xp.int64)
    following[outline] = heads[is_open]
    middle = following[outline]
    ahead = following[middle]

    def is_before(first: Array, second: Array) -> Array:
        (x0, y0), (x1, y1) = points[first].T, points[second].T
        return (x0 < x1) | (x0 == x1) & (y0 < y1)

    faults = (
        (turns == 0).sum(),
        (xp.bincount(tails, minlength=count) == 0).sum(),
        (is_pair[:-1] & is_pair[1:]).sum() + (tails[near] == tails[far]).sum(),
        (signs(xp, points, outline, middle, ahead) < 0).sum(),
        abs((is_before(middle, outline) & is_before(middle, ahead)).sum() - 1),
        (signs(xp, points, apexes[far], tails[near], heads[near], apexes[near]) > 0).sum(),
    )
    return sum(int(fault) for fault in faults)
