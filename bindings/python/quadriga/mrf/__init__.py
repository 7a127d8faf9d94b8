"""Markov random fields: sum_p unary[p, x_p] + sum_pq weight_pq * V(x_p, x_q).

>>> model = GridModel(stereo_costs(left, right, 16), Pairwise("linear", 20, 2))
>>> disparity = minimize(model).labels
"""

from ._images import (
    contrast_weights,
    denoising_costs,
    inpainting_costs,
    segmentation_costs,
    stereo_costs,
)
from ._models import (
    GraphModel,
    GridModel,
    LabelLists,
    Model,
    Neighbours,
    Pairwise,
    VolumeModel,
    grid_neighbours,
)
from ._solvers import (
    Annealing,
    AnnealOptions,
    Diagnostics,
    MinimizeOptions,
    Minimum,
    SampleOptions,
    Samples,
    anneal,
    energies,
    minimize,
    sample,
)

__all__ = [
    "AnnealOptions",
    "Annealing",
    "Diagnostics",
    "GraphModel",
    "GridModel",
    "LabelLists",
    "MinimizeOptions",
    "Minimum",
    "Model",
    "Neighbours",
    "Pairwise",
    "SampleOptions",
    "Samples",
    "VolumeModel",
    "anneal",
    "contrast_weights",
    "denoising_costs",
    "energies",
    "grid_neighbours",
    "inpainting_costs",
    "minimize",
    "sample",
    "segmentation_costs",
    "stereo_costs",
]
