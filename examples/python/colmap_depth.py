"""Draws a COLMAP text model from its first image. Usage: colmap_depth.py FOLDER PICTURE.png"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import Normalize

import quadriga


def rows_of(name: str) -> list[list[str]]:
    lines = (Path(sys.argv[1]) / name).read_text().splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith("#")]


def camera_from(model: str, width: str, height: str, *parameters: str) -> quadriga.Camera:
    numbers = [float(word) for word in parameters]
    if model in ("SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL"):  # these have one focal length
        numbers.insert(0, numbers[0])
    elif model not in ("PINHOLE", "OPENCV", "FULL_OPENCV", "OPENCV_FISHEYE"):
        sys.exit(f"no camera for the model {model}")
    fx, fy, cx, cy, *distortion = numbers
    # COLMAP puts the first pixel's centre at 0.5.
    camera = quadriga.Camera(int(width), int(height), fx, fy, cx - 0.5, cy - 0.5)
    is_fisheye = model == "OPENCV_FISHEYE"
    return camera._replace(
        model="fisheye" if is_fisheye else "radial_tangential", distortion=distortion
    )


first = rows_of("images.txt")[0]
qw, qx, qy, qz, *translation = map(float, first[1:8])
camera_from_world = quadriga.pose_from_quaternion((qx, qy, qz, qw), translation)
camera = next(camera_from(*row[1:]) for row in rows_of("cameras.txt") if row[0] == first[8])
points = np.array([row[1:7] for row in rows_of("points3D.txt")], float)  # x, y, z, red, green, blue

image = quadriga.render_depth(points, camera, camera_from_world, with_index=True, splat_radius=2)
colours = quadriga.gather_attributes(image, points[:, 3:]) / 255
depths = plt.get_cmap("turbo")(Normalize()(np.ma.masked_equal(image.depth, 0)))
plt.imsave(sys.argv[2], np.hstack([colours, depths[..., :3]]))
print(np.count_nonzero(image.depth), "pixels")
