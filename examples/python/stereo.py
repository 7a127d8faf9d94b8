"""Finds the shape that a pair of random-dot images hides. Usage: stereo.py PICTURE.png"""

import sys

import matplotlib.pyplot as plt
import numpy as np

from quadriga import mrf

y, x = np.indices((200, 300))
truth = np.clip(12 - np.hypot(x - 150, y - 100) // 10, 2, 12).astype(int)
right = np.random.default_rng(1).integers(0, 256, x.shape, np.uint8)
left = right[y, np.maximum(x - truth, 0)]

model = mrf.GridModel(mrf.stereo_costs(left, right, 16), mrf.Pairwise("linear", 20, 2))
best = mrf.minimize(model)

plt.imsave(sys.argv[1], np.hstack([left / 16, best.labels]), cmap="magma")
print(f"{np.mean(best.labels == truth):.0%} right, within {best.doubt:.1%} of the best")
