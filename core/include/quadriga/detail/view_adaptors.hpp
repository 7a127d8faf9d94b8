// How public headers check a caller's Views and hand them to compiled kernels.
#pragma once

#include <quadriga/backends/spaces.hpp>
#include <quadriga/detail/array_ref.hpp>

namespace quadriga::detail {

template <class View>
using ValueOf = typename View::non_const_value_type;

template <class View>
inline constexpr int rank_of = static_cast<int>(View::rank);

/// Whether `View` is a Kokkos View of this rank that kernels on `Space` can read.
template <class Space, class View, int Rank>
constexpr bool is_view_for() {
  static_assert(SpaceTraits<Space>::is_supported,
                "quadriga: the first argument must be a Serial, OpenMP, Threads or CUDA execution "
                "space instance");
  if constexpr (Kokkos::is_view<View>::value) {
    return rank_of<View> == Rank &&
           Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible;
  } else {
    return false;
  }
}

/// As is_view_for, and its elements are one of `Values`, const or not.
template <class Space, class View, int Rank, class... Values>
constexpr bool is_view_of() {
  if constexpr (is_view_for<Space, View, Rank>()) {
    return (std::is_same_v<ValueOf<View>, Values> || ...);
  } else {
    return false;
  }
}

template <class T, class View>
Strided<T, rank_of<View>> strided_as(const View& view) {
  Strided<T, rank_of<View>> array;
  array.data = view.data();
  for (int axis = 0; axis < rank_of<View>; ++axis) {
    array.extent[axis] = static_cast<std::int64_t>(view.extent(axis));
    array.stride[axis] = static_cast<std::int64_t>(view.stride(axis));
  }
  return array;
}

/// A View to read.
template <class View>
auto as_input(const View& view) {
  return strided_as<const ValueOf<View>>(view);
}

/// A View to write.
template <class View>
auto as_output(const View& view) {
  static_assert(!std::is_const_v<typename View::value_type>,
                "quadriga: an output View must not be const");
  return strided_as<ValueOf<View>>(view);
}

/// A View whose type of element the kernel learns at run time.
template <class View>
ArrayRef<rank_of<View>> describe(const View& view) {
  ArrayRef<rank_of<View>> array = as_input(view);
  using Host = Kokkos::SpaceAccessibility<Kokkos::HostSpace, typename View::memory_space>;
  array.memory = Host::accessible ? MemoryKind::host : MemoryKind::device;
  return array;
}

/// For what was made on `Maker` and enters a call on `Space`.
template <class Space, class Maker>
constexpr void require_same_memory() {
  static_assert(
      std::is_same_v<typename Space::memory_space, typename Maker::memory_space>,
      "quadriga: an argument was made for a space with other memory than that of the call");
}

/// All elements of a View that is known to be contiguous, as every result is.
template <class View>
Span<typename View::value_type> as_span(const View& view) {
  return {view.data(), static_cast<std::int64_t>(view.size())};
}

}  // namespace quadriga::detail
