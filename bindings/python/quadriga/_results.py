"""Results are read member by member, so that a call pays only for those that are used."""

from typing import Any, Generic, Self, TypeVar, overload

from . import _native
from ._places import Array, Place

T = TypeVar("T")


class Result:
    def __init__(self, place: Place, held: _native.Held) -> None:
        self._place, self._held = place, held

    def _read(self, name: str) -> Any:
        return self._place.read(self._held, name)

    def _require_indices(self, name: str, end: int) -> None:
        """Kernels follow these indices, and the caller may have changed them since."""
        array = self.__dict__.get(name)
        if (
            array is not None
            and 0 not in array.shape
            and not -1 <= array.min() <= array.max() < end
        ):
            raise ValueError(f"{name}: it has an entry that is neither -1 nor an index below {end}")

    def __repr__(self) -> str:
        def brief(value: Any) -> str:
            shape = getattr(value, "shape", None)
            return repr(value) if shape is None else f"<{value.dtype} {tuple(shape)}>"

        kind = type(self)
        names = [name for name in dir(kind) if isinstance(getattr(kind, name), Member)]
        return f"{kind.__name__}({', '.join(f'{n}={brief(getattr(self, n))}' for n in names)})"

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied, but its arrays can")


class Member(Generic[T]):
    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: Result, owner: type) -> T: ...
    def __get__(self, result: Result | None, owner: type) -> Self | T:
        if result is None:
            return self
        value: T = result._read(self._name)
        result.__dict__[self._name] = value
        return value


R = TypeVar("R", bound=Result)


def require(name: str, value: object, kind: type[R]) -> R:
    if not isinstance(value, kind):
        raise TypeError(f"{name}: expected a {kind.__name__}, found {type(value).__name__}")
    return value


def array_from(place: Place, call: Any, *arguments: object) -> Array:
    """Runs a native call whose result is one array."""
    return place.read(call(place, *arguments), "array")
