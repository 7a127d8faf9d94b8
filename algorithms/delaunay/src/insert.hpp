// S2: each subset is triangulated by inserting its points in sorted order (Bowyer-Watson). A new
// point p is outside the hull and sees the one before it, so nothing needs locating.
//
// p starts with two triangles, on either side of the edge from that last point to infinity. Each
// triangle at p is a probe of what lies behind its far edge. If p is in conflict with that, the
// edge is flipped, and both halves are probes:
//
//           apex                    apex
//          /    \                  / | \.
//      from ---- to      ->    from  |  to
//          \    /                  \ | /
//            p                       p
//
// Probes do not depend on one another, and a probe writes the same whatever its outcome. So a group
// runs those of several subsets from one queue, without a branch: a GPU's lanes stay together, and
// a CPU overlaps the probes instead of mispredicting half of them.
#pragma once

#include <quadriga/backends/groups.hpp>

#include "half_edges.hpp"
#include "layout.hpp"

namespace quadriga::detail::delaunay {

/// Links the corners of the hull, starting from `tip`, which leaves one for infinity.
QUADRIGA_INLINE Extremes link_corners(const HalfEdges& mesh, Index tip) {
  const Index start = mesh.origin(tip);
  Extremes extremes{start, start};
  Index corner = start, before = start;
  for (Index edge = mesh.twin(next(tip));; edge = mesh.twin(next(edge))) {
    const Index vertex = mesh.origin(edge), after = mesh.origin(previous(edge));
    if (before == after ||
        orientation(mesh.points[before], mesh.points[vertex], mesh.points[after]) != 0) {
      mesh.corners[corner].next = vertex;
      mesh.corners[vertex].previous = corner;
      mesh.corners[vertex].to_infinity = edge;
      extremes = widen(extremes, {vertex, vertex}, mesh.points);
      corner = vertex;
    }
    if (edge == tip) return extremes;
    before = vertex;
  }
}

/// The subsets that a group has in its scratch, with 16-bit indices. Point i of subset s is vertex
/// s * size + i, and owns two triangles as in HalfEdges. The subset's infinite vertex is
/// count * size + s.
class SubsetBatch {
  using Small = std::uint16_t;

  struct alignas(4) SmallEdge {
    Small origin, twin;
  };

  /// `own` is half-edge 0 of the triangle at p, and `ahead` that of the next one counter-clockwise.
  struct alignas(8) Probe {
    Small behind, own, ahead, point;
  };

 public:
  struct Sizes {
    Index count, size;  ///< Of subsets, and of the largest.
    Index queue;        ///< A power of two. A subset has fewer probes at a time than points.

    int bytes() const {
      return static_cast<int>(count * ((size + 1) * sizeof(Point) + 8 * size * sizeof(SmallEdge)) +
                              queue * sizeof(Probe));
    }
  };

  static Sizes sizes_for(Index subset_size, Index points_per_group) {
    const Index count = clamp(points_per_group / subset_size, 1, warp_size / 2);
    return {count, subset_size, Index{2} << bit_width((count * subset_size - 1) / 2)};
  }

  QUADRIGA_INLINE SubsetBatch(void* scratch, Sizes sizes, Span<const Subset> subsets)
      : subsets_(subsets),
        size_(sizes.size),
        first_infinite_(sizes.count * sizes.size),
        queue_mask_(sizes.queue - 1),
        points_(static_cast<Point*>(scratch)),
        edges_(reinterpret_cast<SmallEdge*>(points_ + first_infinite_ + sizes.count)),
        queue_(reinterpret_cast<Probe*>(edges_ + 8 * first_infinite_)) {}

  /// Writes the triangles and corners of each subset into `mesh`. Returns the number of probes.
  template <class Group>
  QUADRIGA_INLINE Index triangulate(const Group& group, const HalfEdges& mesh, Extremes* extremes) {
    const auto count = static_cast<int>(subsets_.size);
    for (int s = 0; s < count; ++s) {
      const Subset subset = subsets_[s];
      group.each(subset.size(),
                 [&](int i) { points_[s * size_ + i] = mesh.points[subset.begin + i]; });
    }
    Index own_size[warp_size / 2 / min(Group::threads, warp_size / 2)] = {};
    group.each(count, [&](int s) {
      own_size[s / Group::threads] = subsets_[s].size();
      if (subsets_[s].size() > 1) join_first_two(s);
    });
    group.sync();
    for (Index i = 2; i < size_; ++i) {
      for (int first = 0; first < count; first += Group::threads) {
        const int s = first + group.rank();
        const bool has_point = i < own_size[s / Group::threads];
        Probe pair[2] = {};
        if (has_point) start(s, i, pair);
        enqueue(group, has_point, pair);
      }
      drain(group);
    }
    for (int s = 0; s < count; ++s) write(group, mesh, s);
    group.sync();

    group.each(count, [&](int s) {
      const Subset subset = subsets_[s];
      if (subset.size() == 1) mesh.corners[subset.begin] = {subset.begin, subset.begin, none};
      extremes[s] = subset.size() == 1 ? Extremes{subset.begin, subset.begin}
                                       : link_corners(mesh, tip_of(subset.end - 1));
    });
    return tail_;
  }

 private:
  /// The half-edge from the newest vertex to infinity. Flips leave that one where it began.
  QUADRIGA_INLINE static Index tip_of(Index vertex) { return half_edge(2 * vertex - 2, 2); }

  QUADRIGA_INLINE static SmallEdge edge(Index origin, Index twin) {
    return {static_cast<Small>(origin), static_cast<Small>(twin)};
  }

  QUADRIGA_INLINE void join_first_two(int s) const {
    const Index first = s * size_, far = first_infinite_ + s;
    const Index one = half_edge(2 * first, 0), other = half_edge(2 * first + 1, 0);
    edges_[one] = edge(far, other);
    edges_[one + 1] = edge(first, other + 2);
    edges_[one + 2] = edge(first + 1, other + 1);
    edges_[other] = edge(first, one);
    edges_[other + 1] = edge(far, one + 2);
    edges_[other + 2] = edge(first + 1, one + 1);
  }

  QUADRIGA_INLINE void start(int s, Index i, Probe (&pair)[2]) const {
    const auto vertex = static_cast<Small>(s * size_ + i);
    const auto tip = static_cast<Small>(tip_of(vertex - 1));
    const auto one = static_cast<Small>(half_edge(2 * vertex - 2, 0)),
               other = static_cast<Small>(one + 4);
    points_[first_infinite_ + s] = points_[vertex];
    pair[0] = {tip, one, other, vertex};
    pair[1] = {edges_[tip].twin, other, one, vertex};
  }

  template <class Group>
  QUADRIGA_INLINE void enqueue(const Group& group, bool is_wanted, const Probe (&pair)[2]) {
    const std::uint32_t votes = group.vote(std::uint32_t{is_wanted} << group.rank());
    if constexpr (Group::threads == 1) {
      queue_[tail_ & queue_mask_] = pair[0], queue_[(tail_ & queue_mask_) + 1] = pair[1];
      tail_ += 2 * static_cast<Index>(votes);
    } else {
      const Index at = (tail_ + 2 * popcount(votes & ((1U << group.rank()) - 1))) & queue_mask_;
      if (is_wanted) queue_[at] = pair[0], queue_[at + 1] = pair[1];
      tail_ += 2 * popcount(votes);
      group.sync();
    }
  }

  /// In separate loops, so that a CPU's compiler can do the arithmetic in vectors.
  template <class Group>
  QUADRIGA_INLINE void drain(const Group& group) {
    constexpr int each = Group::width / Group::threads;
    while (head_ < tail_) {
      const int count = min(tail_ - head_, Group::width);
      const int own = Group::threads == 1 ? count : group.rank() < count;
      Probe halves[each][2];
      Point u[each], v[each], w[each];
      double certainty[each], determinant[each];
      for (int i = 0; i < own; ++i)
        run(queue_[(head_ + group.rank() + i) & queue_mask_], halves[i], u[i], v[i], w[i]);
      for (int i = 0; i < own; ++i) {
        const Estimate estimate = estimate_in_circle(lifted(u[i]), lifted(v[i]), lifted(w[i]));
        determinant[i] = estimate.value, certainty[i] = fabs(estimate.value) - estimate.error;
      }
      head_ += count;
      for (int i = 0; i < (Group::threads == 1 ? count : 1); ++i) {
        bool flips = false;
        if (i < own)
          flips = QUADRIGA_LIKELY(certainty[i] > 0)
                      ? determinant[i] > 0
                      : flips_exactly(points_, edges_, first_infinite_, halves[i][0]);
        enqueue(group, flips, halves[i]);
      }
    }
  }

  /// Makes the probe's triangle, and gives the one behind it relative to p. If the edge is flipped,
  /// the halves overwrite all that this writes.
  QUADRIGA_INLINE void run(const Probe& probe, Probe (&halves)[2], Point& u, Point& v,
                           Point& w) const {
    const std::uint64_t behind = probe.behind, own = probe.own, ahead = probe.ahead,
                        point = probe.point;
    const std::uint64_t freed = behind & ~3U;
    constexpr std::int8_t steps[] = {1, 1, -2, 0, 2, -1, -1, 0};
    SmallEdge* const edges = edges_;
    const SmallEdge &left = edges[behind + steps[behind & 3]],
                    &right = edges[behind + steps[4 + (behind & 3)]];
    const std::uint64_t to = edges[behind].origin, from = left.origin, apex = right.origin;
    const Point p = points_[point];
    u = points_[to] - p, v = points_[from] - p, w = points_[apex] - p;
    const auto bits = bit_cast<std::uint64_t>(probe);
    halves[0] = bit_cast<Probe>((bits & 0xFFFF0000FFFF0000) | left.twin | freed << 32);
    halves[1] = bit_cast<Probe>((bits & 0xFFFFFFFF00000000) | right.twin | freed << 16);
    edges[own] = edge(from, behind);
    edges[own + 1] = edge(to, ahead + 2);
    edges[ahead + 2] = edge(point, own + 1);
    edges[behind].twin = Small(own);
  }

  /// The infinite vertex stands at p, but straight above it on the paraboloid. That makes the
  /// in-circle determinant of a ghost the orientation of its edge.
  QUADRIGA_INLINE static Lifted lifted(const Point& u) {
    constexpr double above_all = 0x1p504;
    const double x = u.x, y = u.y, height = fma(x, x, y * y);
    return {{x, y}, height == 0 ? above_all : height};
  }

  QUADRIGA_COLD static bool flips_exactly(const Point* points, const SmallEdge* edges,
                                          Index first_infinite, Probe half) {
    const Index behind = edges[half.own].twin;
    const Index a = edges[behind].origin, b = edges[next(behind)].origin,
                c = edges[previous(behind)].origin;
    const Point& p = points[half.point];
    if (max(a, max(b, c)) < first_infinite) return in_circle(points[a], points[b], points[c], p);
    const Index from = a >= first_infinite ? b : b >= first_infinite ? c : a;
    const Index to = a >= first_infinite ? c : b >= first_infinite ? a : b;
    return orientation(points[from], points[to], p) > 0;
  }

  template <class Group>
  QUADRIGA_INLINE void write(const Group& group, const HalfEdges& mesh, int s) const {
    const Subset subset = subsets_[s];
    const Index shift = subset.begin - s * size_;
    group.each(2 * subset.size() - 2, [&](int i) {
      const auto widened = [&](int k) {
        const SmallEdge small = edges_[half_edge(2 * s * size_ + i, k)];
        return HalfEdge{(small.origin + shift) | -Index{small.origin >= first_infinite_},
                        small.twin + 8 * shift};
      };
      mesh.set(2 * subset.begin + i, widened(0), widened(1), widened(2));
    });
  }

  Span<const Subset> subsets_;
  Index size_, first_infinite_, queue_mask_;
  Point* points_;
  SmallEdge* edges_;
  Probe* queue_;
  Index head_ = 0, tail_ = 0;
};

}  // namespace quadriga::detail::delaunay
