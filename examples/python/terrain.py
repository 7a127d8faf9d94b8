"""Shades the ground of a LAS or LAZ survey. Usage: terrain.py SURVEY.laz PICTURE.png"""

import sys

import laspy
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import LightSource

import quadriga

GROUND = 2

survey = laspy.read(sys.argv[1])
returns = survey.xyz
if np.any(survey.classification == GROUND):
    returns = returns[survey.classification == GROUND]

mesh = quadriga.triangulate(returns[:, :2])
(west, south), (east, north) = returns[:, :2].min(0), returns[:, :2].max(0)
step = max(east - west, north - south) / 800
grid = quadriga.RasterGrid(west, north, step, -step)
shape = int((north - south) / step) + 1, int((east - west) / step) + 1
heights = quadriga.rasterize(mesh, returns[:, 2], grid, shape)

shaded = LightSource().shade(
    np.ma.masked_invalid(heights), plt.get_cmap("terrain"), dx=step, dy=step
)
plt.imsave(sys.argv[2], shaded)
print(len(mesh.triangles), "triangles")
