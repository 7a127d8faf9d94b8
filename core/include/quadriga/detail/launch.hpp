// Loops and copies on the caller's instance. None blocks, unless it says so.
#pragma once

#include <quadriga/backends/math.hpp>
#include <quadriga/backends/runtime.hpp>
#include <quadriga/detail/array_ref.hpp>
#include <vector>

namespace quadriga::detail {

/// Calls body(i) for each i in [0, count). `Counter` is the type of i.
template <class Counter = Index, class Space, class Body>
void for_each(const char* label, const Space& exec, std::int64_t count, const Body& body) {
  if (count <= 0) return;
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<Counter>>;
  Kokkos::parallel_for(label, lightweight(Policy(exec, 0, static_cast<Counter>(count))), body);
}

/// As for_each, for long iterations of uneven length: idle host threads take the next one.
template <class Space, class Body>
void for_each_task(const char* label, const Space& exec, std::int64_t count, const Body& body) {
  if constexpr (is_concurrent<Space> && is_host<Space>) {
    if (count <= 0) return;
    using Policy =
        Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>, Kokkos::Schedule<Kokkos::Dynamic>>;
    Kokkos::parallel_for(label, Policy(exec, 0, static_cast<Index>(count)).set_chunk_size(1), body);
  } else {
    for_each(label, exec, count, body);
  }
}

/// Cuts [0, size) into `count` consecutive ranges of nearly equal length.
struct EvenSplit {
  std::int64_t size;
  std::int64_t count;

  QUADRIGA_INLINE std::int64_t begin(std::int64_t part) const { return size * part / count; }
  QUADRIGA_INLINE std::int64_t end(std::int64_t part) const { return begin(part + 1); }
};

/// One range for each thread, but none shorter than `grain`.
template <class Space>
EvenSplit split_among_threads(const Space& exec, std::int64_t size, std::int64_t grain) {
  return {size, clamp<std::int64_t>(size / grain, 1, resident_threads(exec))};
}

// Not a lambda: nvcc keeps a device lambda's host half in each file that instantiates it, and calls
// through a null pointer when the linker mixes two files' copies.
template <class T>
struct Fill {
  Span<T> array;
  T value;

  QUADRIGA_INLINE void operator()(std::int64_t i) const { array[i] = value; }
};

template <class Space, class T>
void fill(const char* label, const Space& exec, Span<T> array, std::remove_const_t<T> value) {
  for_each<std::int64_t>(label, exec, array.size, Fill<T>{array, value});
}

template <class T>
struct Copy {
  Span<T> target;
  const T* source;

  QUADRIGA_INLINE void operator()(std::int64_t i) const { target[i] = source[i]; }
};

template <class Space, class T>
void copy(const char* label, const Space& exec, Span<T> target, const T* source) {
  for_each<std::int64_t>(label, exec, target.size, Copy<T>{target, source});
}

template <class T, class MemorySpace>
using Unmanaged = Kokkos::View<T*, MemorySpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

template <class ToMemory, class FromMemory, class Space>
void copy_bytes(const Space& exec, void* to, const void* from, std::size_t bytes) {
  if constexpr (is_host<Space>) {
    fence(exec, "quadriga::copy");
    if (bytes > 0) memcpy(to, from, bytes);
  } else {
    Kokkos::deep_copy(exec, Unmanaged<char, ToMemory>(static_cast<char*>(to), bytes),
                      Unmanaged<const char, FromMemory>(static_cast<const char*>(from), bytes));
  }
}

/// Copies from the space's memory to the host. Blocks.
template <class Space, class T>
void copy_to_host(const Space& exec, T* host, const T* source, std::int64_t count) {
  copy_bytes<Kokkos::HostSpace, typename Space::memory_space>(exec, host, source,
                                                              count * sizeof(T));
  if (!is_host<Space>) fence(exec, "quadriga::copy_to_host");
}

/// Pageable host memory may be reused as soon as the call returns; pinned memory after a fence.
template <class Space, class T>
void copy_from_host(const Space& exec, T* target, const T* host, std::int64_t count) {
  copy_bytes<typename Space::memory_space, Kokkos::HostSpace>(exec, target, host,
                                                              count * sizeof(T));
}

template <class Space, class T>
auto to_host(const Space& exec, Span<T> array) {
  std::vector<std::remove_const_t<T>> host(array.size);
  copy_to_host(exec, host.data(), array.data, array.size);
  return host;
}

/// Reads one value from the space's memory. Blocks.
template <class Space, class T>
T read_back(const Space& exec, const T* source) {
  T value;
  copy_to_host(exec, &value, source, 1);
  return value;
}

/// For a message: the element at a row-major `index` of an array of 32 or 64 bits. Blocks.
template <class To, class Space, int Rank>
To read_element(const Space& exec, const ArrayRef<Rank>& array, std::int64_t index) {
  std::int64_t offset = 0;
  for (int axis = Rank; axis-- > 0; index /= array.extent[axis])
    offset += index % array.extent[axis] * array.stride[axis];
  const auto read = [&](auto type) {
    return static_cast<To>(
        read_back(exec, static_cast<const decltype(type)*>(array.data) + offset));
  };
  if (array.type.kind == ElementType::real)
    return array.type.bytes == 4 ? read(float()) : read(double());
  return array.type.bytes == 4 ? read(std::int32_t()) : read(std::int64_t());
}

}  // namespace quadriga::detail
