"""Shewchuk's Triangle (the `triangle` package) on the domains of bench/delaunay/meshing.cpp.

Usage: QUADRIGA_DATA_DIR=... python3 bench/peers/meshing.py > triangle.json
"""

import gzip
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import triangle
from harness import Counters, Trial, add, main

Domain = dict[str, np.ndarray]

MILLION = 1_000_000
DATA = Path(os.environ["QUADRIGA_DATA_DIR"]) / "delaunay"
REAL_SETS = {
    "sweden_islands": 2619,
    "earcut_water": 2501,
    "us_counties": 16281,
    "jacksboro_contours": 16415,
}


def real(name: str) -> Domain:
    with gzip.open(DATA / "constraints" / f"{name}.poly.gz", "rt") as file:
        lines = file.readlines()
    count = int(lines[0].split()[0])
    return {
        "vertices": np.loadtxt(lines[1 : count + 1], usecols=(1, 2)),
        "segments": np.loadtxt(lines[count + 2 : -1], np.int32, usecols=(1, 2)),
    }


def coast(count: int) -> Domain:
    """Without the repeated points, on which Triangle fails."""
    points = np.load(DATA / "coast.npy")[:count]
    _, first, place = np.unique(points @ [1, 1j], return_index=True, return_inverse=True)
    kept = np.sort(first)
    segments = np.load(DATA / "coast_segments.npy")
    ends = np.searchsorted(kept, first)[place][segments[segments[:, 1] < count]]
    return {"vertices": points[kept], "segments": ends[ends[:, 0] != ends[:, 1]].astype(np.int32)}


def plate(side: int, corners: int) -> Domain:
    steps = (np.arange(side) + 0.5) / max(side, 1)
    centres = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    angles = 2 * np.pi * np.arange(corners) / corners
    ring = 0.3 / max(side, 1) * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    rings = [np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]]), *(centre + ring for centre in centres)]
    starts = np.split(np.arange(sum(map(len, rings))), np.cumsum([len(own) for own in rings[:-1]]))
    return {
        "vertices": np.concatenate(rings),
        "segments": np.concatenate([np.stack([own, np.roll(own, -1)], axis=1) for own in starts]),
    } | ({"holes": centres} if side else {})


def uniform_points() -> Domain:
    domain = plate(0, 1)
    inside = np.random.default_rng(1).random((220_000, 2))
    return domain | {"vertices": np.concatenate([domain["vertices"], inside])}


def trial(make: Callable[[], Domain], switches: str) -> Trial:
    domain = make()
    mesh: Domain = {}

    def call() -> None:
        mesh.update(triangle.triangulate(domain, switches))

    def check() -> Counters:
        if "q" not in switches:
            return {"check": len(mesh["triangles"])}
        corners = (mesh["vertices"] @ [1, 1j])[mesh["triangles"]]
        angles = np.angle((np.roll(corners, 1, 1) - corners) / (np.roll(corners, -1, 1) - corners))
        bad = float(np.mean(angles.min(axis=1) < np.radians(29.999)))
        return {"triangles": len(corners), "deviation": bad, "tolerance": 0.01}

    return Trial(call, check)


def add_refined(name: str, make: Callable[[], Domain], area: float | None = None) -> None:
    switches = "pq30" + (f"a{area:.12f}" if area else "")
    add(f"refine/{name}/{2 * MILLION}/triangle", partial(trial, make, switches))


if __name__ == "__main__":
    for name, count in REAL_SETS.items():
        add(f"constrained/{name}/{count}/triangle", partial(trial, partial(real, name), "pc"))
    for count in (MILLION, 10 * MILLION):
        add(f"constrained/coast/{count}/triangle", partial(trial, partial(coast, count), "pc"))
    add_refined("square", partial(plate, 0, 1), 0.8 / MILLION)
    add_refined("plate", partial(plate, 10, 256), 0.6 / MILLION)
    add_refined("graded_plate", partial(plate, 10, 2 * MILLION // 600))
    add_refined("sweden_islands", partial(real, "sweden_islands"), 6.4e-5)
    add_refined("uniform_points", uniform_points)
    main()
