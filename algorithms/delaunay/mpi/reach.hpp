// Which other ranks could hold a point in a triangle's circle. Rounding errs only towards yes.
#pragma once

#include <algorithm>
#include <vector>

#include "../src/half_edges.hpp"
#include "share.hpp"

namespace quadriga::detail::delaunay {

/// The quick answer for nearly all triangles. The squared diameter is at most size^3 / 2 area^2.
QUADRIGA_INLINE bool is_circle_well_within(Point a, Point b, Point c, const Box& box) {
  const Point u = b - a, v = c - a;
  const double size = dot(u, u) + dot(v, v), area = cross(u, v);
  const double room =
      min(min(a.x - box.low.x, box.high.x - a.x), min(a.y - box.low.y, box.high.y - a.y));
  return area > 0x1p-40 * size && room > 0 && size * size * size < (room * area) * (room * area);
}

/// A disc that surely holds the circle of a counter-clockwise triangle.
class Disc {
 public:
  QUADRIGA_INLINE Disc(Point a, Point b, Point c) {
    // From the widest angle, only a flat triangle loses accuracy; one with a tiny edge does not.
    const double facing_a = dot(c - b, c - b), facing_b = dot(a - c, a - c),
                 facing_c = dot(b - a, b - a);
    if (facing_a < max(facing_b, facing_c)) {
      exchange_values(a, facing_b > facing_c ? b : c);
      exchange_values(b, c);
    }
    origin_ = a;
    const Point u = b - a, v = c - a;
    const double uu = dot(u, u), vv = dot(v, v), area = cross(u, v);
    const double error = 0x1p-46 * sqrt(uu) * sqrt(vv);  // over the area, the centre's relative one
    if (area <= 16 * error) return;
    centre_ = {(v.y * uu - u.y * vv) / (2 * area), (u.x * vv - v.x * uu) / (2 * area)};
    squared_radius_ = dot(centre_, centre_) * (1 + 4 * error / area);
  }

  QUADRIGA_INLINE double squared_radius() const { return squared_radius_; }
  QUADRIGA_INLINE bool reaches(const Box& box) const {
    const Point low = box.low - origin_ - centre_, high = box.high - origin_ - centre_;
    const Point away{clamp(0.0, low.x, high.x), clamp(0.0, low.y, high.y)};
    return dot(away, away) <= squared_radius_;
  }

 private:
  Point origin_;
  Point centre_{0, 0};  // relative to the origin
  double squared_radius_ = HUGE_VAL;
};

/// Another rank that has points.
struct Peer {
  Box box;
  double squared_gap;  ///< Between its box and this rank's.
  int rank;
};

inline std::vector<Peer> peers_by_distance(const std::vector<Share>& shares, int self) {
  std::vector<Peer> peers;
  for (int rank = 0; rank < static_cast<int>(shares.size()); ++rank) {
    if (rank == self || shares[rank].count == 0) continue;
    peers.push_back({shares[rank].box, shares[rank].box.squared_gap(shares[self].box), rank});
  }
  std::sort(peers.begin(), peers.end(),
            [](const Peer& a, const Peer& b) { return a.squared_gap < b.squared_gap; });
  return peers;
}

struct Surroundings {
  Box own;
  Span<const Peer> peers;  ///< Nearest first.

  /// Whether accept(rank) holds for a rank that triangle t reaches. One of t's vertices must be in
  /// this rank's box.
  template <class Accept>
  QUADRIGA_INLINE bool reaches_any(const HalfEdges& mesh, Index t, const Accept& accept) const {
    if (mesh.is_ghost(t)) return sees_any(mesh, t, accept);
    const auto point = [&](int k) { return mesh.points[mesh.origin(half_edge(t, k))]; };
    if (QUADRIGA_LIKELY(is_circle_well_within(point(0), point(1), point(2), own))) return false;
    const Disc disc(point(0), point(1), point(2));
    for (Index i = 0; i < peers.size && peers[i].squared_gap <= 5 * disc.squared_radius(); ++i) {
      if (disc.reaches(peers[i].box) && accept(peers[i].rank)) return true;
    }
    return false;
  }

 private:
  /// A ghost reaches what lies beyond its edge; in a mesh of collinear points, everything.
  template <class Accept>
  QUADRIGA_INLINE bool sees_any(const HalfEdges& mesh, Index ghost, const Accept& accept) const {
    Index edge = half_edge(ghost, 0);
    while (mesh.origin(previous(edge)) != infinite) edge = next(edge);
    const Point a = mesh.points[mesh.origin(edge)], b = mesh.points[mesh.origin(next(edge))];
    const bool is_collinear = mesh.is_ghost(triangle_of(mesh.twin(edge)));
    for (Index i = 0; i < peers.size; ++i) {
      const Box& box = peers[i].box;
      const Point outermost{b.y > a.y ? box.low.x : box.high.x, b.x > a.x ? box.high.y : box.low.y};
      if ((is_collinear || orientation(a, b, outermost) > 0) && accept(peers[i].rank)) return true;
    }
    return false;
  }
};

}  // namespace quadriga::detail::delaunay
