// Relaxed integer atomics that cost nothing on a space with one thread.
#pragma once

#include <atomic>
#include <quadriga/backends/spaces.hpp>

namespace quadriga::detail {

/// Each update returns the value that it found.
template <class Space>
struct Atomic {
  template <class T>
  using Value = std::enable_if_t<std::is_integral_v<T>, T>;

  template <class T>
  QUADRIGA_INLINE static T load(const T* address) {
    return is_concurrent<Space> ? *const_cast<const volatile T*>(address) : *address;
  }

  template <class T>
  QUADRIGA_INLINE static void store(T* address, Value<T> value) {
    *const_cast<volatile T*>(address) = value;
  }

  template <class T>
  QUADRIGA_INLINE static T add(T* address, Value<T> value) {
    if (is_concurrent<Space>) return Kokkos::atomic_fetch_add(address, value);
    return replace(address, static_cast<T>(*address + value));
  }

  template <class T>
  QUADRIGA_INLINE static T min(T* address, Value<T> value) {
    if (is_concurrent<Space>) return Kokkos::atomic_fetch_min(address, value);
    return replace(address, value < *address ? value : *address);
  }

  template <class T>
  QUADRIGA_INLINE static T max(T* address, Value<T> value) {
    if (is_concurrent<Space>) return Kokkos::atomic_fetch_max(address, value);
    return replace(address, *address < value ? value : *address);
  }

  /// As min and max, for a value that most threads would leave as it is.
  template <class T>
  QUADRIGA_INLINE static void lower(T* address, Value<T> value) {
    if (value < load(address)) min(address, value);
  }
  template <class T>
  QUADRIGA_INLINE static void raise(T* address, Value<T> value) {
    if (value > load(address)) max(address, value);
  }

  template <class T>
  QUADRIGA_INLINE static T bit_or(T* address, Value<T> value) {
    if (is_concurrent<Space>) return Kokkos::atomic_fetch_or(address, value);
    return replace(address, static_cast<T>(*address | value));
  }

  template <class T>
  QUADRIGA_INLINE static T compare_exchange(T* address, Value<T> expected, Value<T> desired) {
    if (is_concurrent<Space>) return Kokkos::atomic_compare_exchange(address, expected, desired);
    return replace(address, *address == expected ? desired : *address);
  }

 private:
  template <class T>
  QUADRIGA_INLINE static T replace(T* address, T value) {
    const T found = *address;
    *address = value;
    return found;
  }
};

/// A thread that sees what another wrote after its release sees, after an acquire, what it wrote
/// before. Kokkos' own fences are instructions even on processors that need none.
QUADRIGA_INLINE void fence_thread([[maybe_unused]] std::memory_order order) {
#ifdef QUADRIGA_DEVICE_PASS
  Kokkos::memory_fence();
#else
  std::atomic_thread_fence(order);
#endif
}

}  // namespace quadriga::detail
