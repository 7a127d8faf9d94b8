"""Finds the stars of a noisy sky, and rings them. Usage: stars.py PICTURE.png"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import quadriga

rng = np.random.default_rng(1)
y, x = np.indices((300, 400))
sky = rng.normal(0, 1, x.shape)
for column, row in np.argwhere(np.ones((8, 6))) * 50 + rng.uniform(15, 35, (48, 2)):
    sky += rng.uniform(8, 60) * np.exp(-((x - column) ** 2 + (y - row) ** 2) / rng.uniform(3, 12))

stars = quadriga.find_image_clusters(sky, min_value=2.5, seed_value=5, min_size=4)
found = stars.measurements

plt.imshow(sky, cmap="gray", vmax=15, extent=(0, 400, 300, 0))
plt.scatter(found.centre[:, 0], found.centre[:, 1], 4 * found.size, "none", edgecolors="orange")
plt.savefig(sys.argv[1])
print(stars.count, "stars")
