// A tree of boxes over queries that are in the order of Morton's curve. Each triangle searches it
// for the queries that it holds. That needs no way from one triangle to another, and a thin
// triangle meets few boxes.
#pragma once

#include "measures.hpp"

namespace quadriga::detail::delaunay {

class QueryTree {
 public:
  /// Node i of level L has the queries whose index, without its last 3 L bits, is i.
  static constexpr int level_bits = 3, most_levels = 10;

  template <class Space>
  QueryTree(Span<const Point> queries, Scratch<Space>& scratch) : queries_(queries) {
    for (; levels_ == 0 || nodes_of(levels_) > 1; ++levels_)
      boxes_[levels_] = take<Bounds<2>>(scratch, nodes_of(levels_ + 1)).data;
  }

  template <class Space>
  void build(const Space& exec) const {
    const QueryTree self = *this;
    for (int level = 1; level <= levels_; ++level) {
      for_each(
          "quadriga::delaunay::locate::boxes", exec, nodes_of(level),
          KOKKOS_LAMBDA(Index node) { self.bound(level, node); });
    }
  }

  QUADRIGA_INLINE void bound(int level, Index node) const {
    Bounds<2> all;
    for (Index child = node << level_bits;
         child < min((node + 1) << level_bits, nodes_of(level - 1)); ++child)
      all.join(box(level - 1, child));
    boxes_[level - 1][node] = all;
  }

  /// Calls visit(i) for the queries in [begin, end) that may be within `reach` of the face. Returns
  /// false if it has given up after so many steps.
  template <class Visit>
  QUADRIGA_INLINE bool search(const Face& face, double reach, Index begin, Index end, Index steps,
                              Visit&& visit) const {
    const Point low{min(min(face.a.x, face.b.x), face.c.x) - reach,
                    min(min(face.a.y, face.b.y), face.c.y) - reach},
        high{max(max(face.a.x, face.b.x), face.c.x) + reach,
             max(max(face.a.y, face.b.y), face.c.y) + reach};
    int level = levels_;
    for (std::int64_t node = 0; node << level_bits * level < end; --steps) {
      if (steps == 0) return false;
      const Bounds<2> own = box(level, static_cast<Index>(node));
      if ((own.low[0] <= high.x) & (own.high[0] >= low.x) & (own.low[1] <= high.y) &
              (own.high[1] >= low.y) &&
          (node + 1) << level_bits * level > begin && may_be_left(own, face.a, face.b, reach) &&
          may_be_left(own, face.b, face.c, reach) && may_be_left(own, face.c, face.a, reach)) {
        if (level > 0) {
          --level, node <<= level_bits;
          continue;
        }
        visit(static_cast<Index>(node));
      }
      for (++node; node % (1 << level_bits) == 0; node >>= level_bits) ++level;
    }
    return true;
  }

 private:
  QUADRIGA_INLINE Index nodes_of(int level) const {
    return static_cast<Index>((queries_.size - 1) >> level_bits * level) + 1;
  }

  QUADRIGA_INLINE Bounds<2> box(int level, Index node) const {
    if (level > 0) return boxes_[level - 1][node];
    Bounds<2> point;
    point.low[0] = point.high[0] = queries_[node].x,
    point.low[1] = point.high[1] = queries_[node].y;
    return point;
  }

  QUADRIGA_INLINE static bool may_be_left(const Bounds<2>& box, Point from, Point to,
                                          double reach) {
    const Point along = to - from;
    const Point most =
        Point{along.y < 0 ? box.high[0] : box.low[0], along.x > 0 ? box.high[1] : box.low[1]} -
        from;
    return cross(along, most) >=
           -2 * magnitude(along) * fma(8 * unit_roundoff, magnitude(most), reach);
  }

  Span<const Point> queries_;
  Bounds<2>* boxes_[most_levels] = {};
  int levels_ = 0;
};

}  // namespace quadriga::detail::delaunay
