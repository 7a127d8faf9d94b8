// Loops and copies on the caller's instance. None blocks, unless it says so.
#pragma once

#include <quadriga/backends/math.hpp>
#include <quadriga/backends/runtime.hpp>
#include <quadriga/detail/span.hpp>

namespace quadriga::detail {

/// A policy whose closure travels as a kernel argument: a large one would otherwise wait for the
/// device's shared constant buffer.
template <class Policy>
auto lightweight(const Policy& policy) {
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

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
  if constexpr (is_concurrent<Space> && !is_gpu<Space>) {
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
  return {size, clamp<std::int64_t>(size / grain, 1, exec.concurrency())};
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

template <class T, class MemorySpace>
using Unmanaged = Kokkos::View<T*, MemorySpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// Copies from the space's memory to the host. Blocks.
template <class Space, class T>
void copy_to_host(const Space& exec, T* host, const T* source, std::int64_t count) {
  if constexpr (is_gpu<Space>) {
    using Memory = typename Space::memory_space;
    const auto bytes = static_cast<std::size_t>(count) * sizeof(T);
    Kokkos::deep_copy(exec,
                      Unmanaged<char, Kokkos::HostSpace>(reinterpret_cast<char*>(host), bytes),
                      Unmanaged<const char, Memory>(reinterpret_cast<const char*>(source), bytes));
    fence(exec, "quadriga::copy_to_host");
  } else {
    fence(exec, "quadriga::copy_to_host");
    if (count > 0) memcpy(host, source, static_cast<std::size_t>(count) * sizeof(T));
  }
}

/// Pageable host memory may be reused as soon as the call returns; pinned memory after a fence.
template <class Space, class T>
void copy_from_host(const Space& exec, T* target, const T* host, std::int64_t count) {
  const auto bytes = static_cast<std::size_t>(count) * sizeof(T);
  if constexpr (is_gpu<Space>) {
    using Memory = typename Space::memory_space;
    Kokkos::deep_copy(
        exec, Unmanaged<char, Memory>(reinterpret_cast<char*>(target), bytes),
        Unmanaged<const char, Kokkos::HostSpace>(reinterpret_cast<const char*>(host), bytes));
  } else {
    fence(exec, "quadriga::copy_from_host");
    if (count > 0) memcpy(target, host, bytes);
  }
}

/// Reads one value from the space's memory. Blocks.
template <class Space, class T>
T read_back(const Space& exec, const T* source) {
  T value;
  copy_to_host(exec, &value, source, 1);
  return value;
}

}  // namespace quadriga::detail
