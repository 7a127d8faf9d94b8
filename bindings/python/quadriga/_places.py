"""A place is where a call runs and its results go: a library of arrays, a device and a stream."""

import sys
import threading
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from . import _native

Array: TypeAlias = Any
"""An array of NumPy, PyTorch, CuPy or JAX. Results are of the kind that went in."""

HOST = -1
LEGACY_STREAM = 1  # DLPack's name for CUDA's default stream
UNORDERED = -1  # and for a consumer that sees to the order itself
DLPACK_CUDA = (2, 13)
MOST_PLACES = 16


class Place:
    """NumPy on the host. Other libraries override how their arrays come and go."""

    waits = False

    def __init__(self, device: int = HOST, stream: int = 0, stream_owner: object = None) -> None:
        self.device, self.stream = device, stream
        self.queue = _native.open_queue(device, stream, stream_owner, self.waits)

    def admit(self, name: str, value: Any) -> object:
        """Returns what the native module can borrow. It has tried NumPy's arrays already."""
        if isinstance(value, np.ndarray):
            return _plain_array(name, value)
        if not hasattr(value, "__dlpack__"):
            array = _plain_array(name, np.asarray(value))
            return array if self.device == HOST else self.admit(name, self.upload(array))
        kind, device = value.__dlpack_device__()
        if kind not in DLPACK_CUDA:
            return value
        self.require_device(name, device)
        return value.__dlpack__(stream=self.stream or LEGACY_STREAM)

    def require_device(self, name: str, device: int) -> None:
        if device != self.device:
            own, other = (f"GPU {k}" if k != HOST else "the host" for k in (self.device, device))
            raise ValueError(f"{name}: it is on {other}, but the call runs on {own}")

    def upload(self, array: Any) -> Array:
        """From a NumPy array; without a copy on the host."""
        return array

    def adopt(self, lent: Any) -> Array:
        """From what has __dlpack__."""
        return np.from_dlpack(lent)

    def read(self, held: _native.Held, name: str) -> Any:
        value = held.member(name)
        if type(value) is np.ndarray:
            return self.upload(value)
        return self.adopt(value) if hasattr(value, "__dlpack__") else value


def _plain_array(name: str, array: Any) -> Any:
    if isinstance(array, np.ma.MaskedArray):
        raise TypeError(f"{name}: a masked array's mask would be lost; pass its filled()")
    if array.dtype.kind not in "biuf" or array.dtype.itemsize > 8:
        raise TypeError(f"{name}: expected bool, integers, float32 or float64, found {array.dtype}")
    if not array.dtype.isnative or any(step % array.itemsize for step in array.strides):
        return array.astype(array.dtype.newbyteorder("="))  # DLPack cannot describe these
    return array


class TorchPlace(Place):
    def admit(self, name: str, value: Any) -> object:
        torch = sys.modules["torch"]
        if not isinstance(value, torch.Tensor):
            return super().admit(name, value)
        self.require_device(name, value.get_device())
        return torch.utils.dlpack.to_dlpack(value)

    def upload(self, array: Any) -> Array:
        torch = sys.modules["torch"]
        if self.device == HOST:
            return torch.from_numpy(array)
        return torch.tensor(array, device=f"cuda:{self.device}")

    def adopt(self, lent: Any) -> Array:
        return sys.modules["torch"].from_dlpack(lent.__dlpack__())


class CupyPlace(Place):
    def admit(self, name: str, value: Any) -> object:
        if not isinstance(value, sys.modules["cupy"].ndarray):
            return super().admit(name, value)
        self.require_device(name, value.data.device_id)
        return value.__dlpack__(stream=UNORDERED)

    def upload(self, array: Any) -> Array:
        return sys.modules["cupy"].asarray(array)

    def adopt(self, lent: Any) -> Array:
        return sys.modules["cupy"].from_dlpack(lent)


class JaxPlace(Place):
    """JAX keeps its streams to itself, and would round 64-bit results if it were not told."""

    waits = True

    def upload(self, array: Any) -> Array:
        jax = sys.modules["jax"]
        on_host = self.device == HOST
        device = jax.devices("cpu")[0] if on_host else jax.local_devices(backend="gpu")[self.device]
        with jax.enable_x64(True):
            return jax.device_put(array, device)

    def adopt(self, lent: Any) -> Array:
        jax = sys.modules["jax"]
        # A copy, since JAX may let go of an array while kernels that read it are still queued.
        with jax.enable_x64(True):
            return jax.numpy.copy(jax.dlpack.from_dlpack(lent)).block_until_ready()

    def read(self, held: _native.Held, name: str) -> Any:
        if held.has_gaps(name):
            return super().read(_native.packed_member(self, held, name), "array")
        return super().read(held, name)


_places: dict[tuple[type[Place], int, int], Place] = {}
_places_lock = threading.RLock()


def _place(kind: type[Place], device: int = HOST, stream: int = 0, owner: object = None) -> Place:
    key = kind, device, stream
    place = _places.get(key)
    if place is None:
        place = kind(device, stream, owner)
        with _places_lock:
            if len(_places) >= MOST_PLACES:
                del _places[next(iter(_places))]
            _places[key] = place
    return place


def _torch_place(device: int) -> Place:
    if device == HOST:
        return _place(TorchPlace)
    # torch.cuda.current_stream() takes longer than the rest of a call.
    return _place(TorchPlace, device, sys.modules["torch"]._C._cuda_getCurrentRawStream(device))


def _cupy_place(device: int) -> Place:
    stream = sys.modules["cupy"].cuda.get_current_stream(device)
    return _place(CupyPlace, device, stream.ptr, stream)


def _place_of_tensor(tensor: Any) -> Place:
    if not (tensor.is_cuda or tensor.is_cpu):
        raise TypeError(f"a tensor must be on the CPU or on a CUDA GPU, not on {tensor.device}")
    return _torch_place(tensor.get_device())


def _place_of_jax_array(array: Any) -> Place:
    if isinstance(array, sys.modules["jax"].core.Tracer):
        raise TypeError("Quadriga cannot be traced by JAX; call it outside jit, grad and vmap")
    kind, device = array.__dlpack_device__()
    return _place(JaxPlace, device if kind in DLPACK_CUDA else HOST)


def _finder_for(kind: type) -> Callable[[Any], Place]:
    libraries: tuple[tuple[str, str, Callable[[Any], Place]], ...] = (
        ("torch", "Tensor", _place_of_tensor),
        ("cupy", "ndarray", lambda array: _cupy_place(array.data.device_id)),
    )
    for library, name, finder in libraries:
        if library in sys.modules and issubclass(kind, getattr(sys.modules[library], name)):
            return finder
    if kind.__module__.startswith(("jax.", "jaxlib.")):
        return _place_of_jax_array
    return lambda _: _place(Place)


_finders: dict[type, Callable[[Any], Place]] = {}


def place_of(array: Any) -> Place:
    kind = type(array)
    if kind not in _finders:
        _finders[kind] = _finder_for(kind)
    return _finders[kind](array)


def current(place: Place) -> Place:
    """The same library and device, on the stream that is current now."""
    if type(place) is TorchPlace:
        return _torch_place(place.device)
    if type(place) is CupyPlace:
        return _cupy_place(place.device)
    return _place(type(place), place.device)


def release_memory() -> None:
    """Frees the workspaces and the spare results that make warm calls fast. Results stay valid."""
    with _places_lock:
        places = list(_places.values())
    for place in places:
        _native.release_memory(place)
