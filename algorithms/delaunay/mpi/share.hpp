// The points that one rank holds.
#pragma once

#include "../src/predicates.hpp"

namespace quadriga::detail::delaunay {

/// Without points, it is inside out.
struct Box {
  Point low{HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL};

  double squared_gap(const Box& other) const {
    const Point before = low - other.high, after = other.low - high;
    const Point gap{max(0.0, max(before.x, after.x)), max(0.0, max(before.y, after.y))};
    return dot(gap, gap);
  }
};

/// What every rank learns of another's points.
struct Share {
  Box box;
  std::int64_t count = 0;
};

struct Site {
  double x, y;
  std::int64_t id;
};

/// Points with global ids: the caller's own, or an array of `sites`.
struct Sites {
  PointSource points;
  std::int64_t first_id;
  const Site* sites = nullptr;

  static Sites of(Span<const Site> array) {
    constexpr std::int64_t stride = sizeof(Site) / sizeof(double);
    return {{Strided<const double, 2>{
                reinterpret_cast<const double*>(array.data), {array.size, 2}, {stride, 1}}},
            0,
            array.data};
  }
  QUADRIGA_INLINE Index size() const { return static_cast<Index>(points.size()); }
  QUADRIGA_INLINE std::int64_t id(Index i) const { return sites ? sites[i].id : first_id + i; }
  QUADRIGA_INLINE Site operator()(Index i) const { return {points[i].x, points[i].y, id(i)}; }
};

}  // namespace quadriga::detail::delaunay
