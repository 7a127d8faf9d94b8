from typing import NamedTuple

from . import _native


class BuildInfo(NamedTuple):
    """`backends` has those of "serial", "openmp", "threads" and "cuda" that are compiled in."""

    version: str
    kokkos_version: str
    compiler: str
    build_type: str
    host_arch: str
    backends: tuple[str, ...]


def build_info() -> BuildInfo:
    """How the library was built."""
    return BuildInfo(*_native.build_info())
