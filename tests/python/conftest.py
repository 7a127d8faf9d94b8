import importlib.util
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest

import quadriga

HAS_GPU = "cuda" in quadriga.build_info().backends


class Library(NamedTuple):
    """How arrays get into a library of them, and out."""

    name: str
    put: Callable
    get: Callable
    owns: Callable


def torch_on(device):
    import torch

    def owns(a):
        return isinstance(a, torch.Tensor) and a.device.type == device

    return Library(
        "torch", lambda a: torch.tensor(a, device=device), lambda a: a.cpu().numpy(), owns
    )


def jax_on(platform):
    import jax

    device = jax.devices(platform)[0]

    def put(a):
        with jax.enable_x64(True):
            return jax.device_put(a, device)

    return Library(
        "jax", put, np.asarray, lambda a: isinstance(a, jax.Array) and a.device == device
    )


def cupy_on(_):
    import cupy

    return Library("cupy", cupy.asarray, cupy.asnumpy, lambda a: isinstance(a, cupy.ndarray))


MAKERS = {"torch": torch_on, "jax": jax_on, "cupy": cupy_on}
PLACES = ["torch-cpu", "jax-cpu", "torch-cuda", "cupy-cuda", "jax-cuda"]


@pytest.fixture(params=PLACES)
def library(request):
    name, device = request.param.split("-")
    if device == "cuda" and not HAS_GPU:
        pytest.skip("needs a CUDA build")
    if not importlib.util.find_spec(name):
        pytest.skip(f"needs {name}")
    return MAKERS[name](device)


@pytest.fixture
def rng():
    return np.random.default_rng(19)
