// What kernels see of a View: an address and a shape, free of layout, ownership and memory space.
// One compiled kernel so serves every kind of View, and its closure stays small.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <quadriga/backends/compiler.hpp>
#include <type_traits>

namespace quadriga::detail {

/// Indexes points, cells and pixels within one call.
using Index = std::int32_t;
inline constexpr std::int64_t max_index = INT32_MAX;

QUADRIGA_INLINE void check_bounds([[maybe_unused]] std::int64_t index,
                                  [[maybe_unused]] std::int64_t size) {
#ifdef QUADRIGA_CHECK_BOUNDS  // sanitizers cannot see the borders inside a workspace
  if (index < 0 || index >= size) Kokkos::abort("quadriga: index out of bounds");
#endif
}

/// A contiguous array.
template <class T>
struct Span {
  T* data = nullptr;
  std::int64_t size = 0;

  QUADRIGA_INLINE T& operator[](std::int64_t i) const {
    check_bounds(i, size);
    return data[i];
  }
  QUADRIGA_INLINE Span subspan(std::int64_t offset, std::int64_t count) const {
    return {data + offset, count};
  }
  template <class U, class = std::enable_if_t<std::is_same_v<U, const T> && !std::is_const_v<T>>>
  QUADRIGA_INLINE operator Span<U>() const {
    return {data, size};
  }
};

/// An array of any layout. Strides count elements.
template <class T, int Rank>
struct Strided {
  T* data = nullptr;
  std::int64_t extent[Rank] = {};
  std::int64_t stride[Rank] = {};

  template <class... Indices>
  QUADRIGA_INLINE T& operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank);
    std::int64_t offset = 0;
    int axis = 0;
    ((check_bounds(indices, extent[axis]), offset += indices * stride[axis++]), ...);
    return data[offset];
  }
};

}  // namespace quadriga::detail
