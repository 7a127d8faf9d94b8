#pragma once

#include <quadriga/detail/span.hpp>

namespace quadriga::detail::delaunay {

/// A random order of the indices: no two have the same turn.
QUADRIGA_INLINE std::uint32_t turn_of(Index i) {
  std::uint32_t hash = (i + 1) * 0x9E3779B1U;
  hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
  hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
  return hash ^ hash >> 16;
}

}  // namespace quadriga::detail::delaunay
