// Launches for threads that each walk the mesh on a path of their own.
#pragma once

#include <quadriga/detail/launch.hpp>

namespace quadriga::detail::delaunay {

template <class Body>
struct SpreadOverWarps {
  Body body;
  Index count, warps;

  QUADRIGA_INLINE void operator()(Index thread) const {
    const Index i = thread % warp_size * warps + thread / warp_size;
    if (i < count) body(i);
  }
};

/// Calls body(i) for each i in [0, count). Lanes of a warp wait for each other's branches, so while
/// the GPU has warps to spare, consecutive walkers go to different ones and lanes stay empty.
template <class Shape, class Space, class Body>
void for_each_walker(const char* label, const Space& exec, Index count, const Body& body) {
  if constexpr (Shape::walker_occupancy > 0) {
    const auto resident =
        static_cast<Index>(Shape::walker_occupancy * resident_threads(exec) / warp_size);
    const Index warps = max(min(count, resident), divide_up(count, warp_size)) | 1;
    for_each(label, exec, warps * warp_size, SpreadOverWarps<Body>{body, count, warps});
  } else {
    for_each(label, exec, count, body);
  }
}

}  // namespace quadriga::detail::delaunay
