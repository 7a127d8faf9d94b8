#pragma once

#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scratch.hpp>

namespace quadriga::detail::delaunay {

/// Makes `array` at least `size` long, and keeps its first `used` entries.
template <class T, class Space>
void grow(const Space& exec, Span<T>& array, std::int64_t size, std::int64_t used,
          Scratch<Space>& scratch) {
  if (size <= array.size) return;
  const auto larger = take<T>(scratch, max(size, 2 * array.size));
  copy("quadriga::delaunay::refine::grow", exec, larger.subspan(0, used), array.data);
  array = larger;
}

}  // namespace quadriga::detail::delaunay
