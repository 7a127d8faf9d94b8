#pragma once

#include <quadriga/backends/spaces.hpp>

namespace quadriga::detail {

/// Stands in for the execution space where one thread owns the data, so that atomics are plain.
struct OneThread {};

template <>
struct SpaceTraits<OneThread> {
  static constexpr bool is_supported = false;
  static constexpr bool is_concurrent = false;
  static constexpr bool is_gpu = false;
};

}  // namespace quadriga::detail
