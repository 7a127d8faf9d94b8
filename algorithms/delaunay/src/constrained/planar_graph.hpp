// The points and subsegments to triangulate, and those that follow when some are split.
#pragma once

#include <quadriga/detail/bit_set.hpp>
#include <quadriga/result.hpp>

#include "../stages.hpp"
#include "crossings.hpp"

namespace quadriga::detail::delaunay {

/// What is known of a new point, from all the splits at it.
struct Crossing {
  std::int64_t segments = INT64_MAX;  ///< The least pair.
  std::uint64_t size_key = 0;

  /// The greatest of theirs.
  QUADRIGA_INLINE double size() const { return from_ordered_key(size_key); }
};

struct PlanarGraph {
  PointSource points;            ///< The input's, and then the new ones, which may repeat others.
  Span<const Subsegment> parts;  ///< Between those points.
  Span<const Crossing> crossings;
};

/// Memory for a graph that must outlive the scratch of the pass that made it.
template <class Item, class Space>
Span<Item> lasting_array(const Space& exec, ResultStorage& storage, const std::string& name,
                         std::int64_t count) {
  const auto words = storage.reserve(exec, ResultView<std::int64_t*, Space>(), name.c_str(),
                                     divide_up<std::int64_t>(count * sizeof(Item), 8));
  return {reinterpret_cast<Item*>(words.data), count};
}

/// Emits the constrained edges that are not split: twice if an even number of segments run there.
struct ListWholeEdges {
  ConstrainedMesh mesh;
  Span<const Index> input_index;
  BitSet is_split;

  template <class Emit>
  QUADRIGA_INLINE void operator()(Index t, Emit&& emit) const {
    if ((mesh.flags(t) & Flags::any_constrained) == 0) return;
    for (Index edge = half_edge(t, 0); edge < half_edge(t, 3); ++edge) {
      if (!mesh.is_constrained(edge) || mesh.twin(edge) < edge || is_split.has(edge)) continue;
      const Subsegment part{input_index[mesh.origin(edge)], input_index[mesh.destination(edge)],
                            mesh.segment(edge)};
      emit(part);
      if (!mesh.is_odd(edge)) emit(part);
    }
  }
};

/// The splits, as they are sorted for one purpose after another.
template <class Space>
struct SortedSplits {
  enum Key { by_y, by_x, along_part, by_part };

  BlockedParts blocked;
  Span<const Split> splits;
  KeyValues<std::uint64_t> order, spare;

  QUADRIGA_INLINE const Split& operator[](Index i) const { return splits[order.values[i]]; }

  /// From its lesser end.
  QUADRIGA_INLINE Subsegment part_of(const Split& split) const {
    const TraceableMesh& mesh = blocked.mesh;
    Subsegment part = blocked[split.part];
    if (mesh.points[part.to] < mesh.points[part.from]) exchange_values(part.from, part.to);
    return part;
  }

  QUADRIGA_INLINE double place_along(const Split& split) const {
    const Subsegment part = part_of(split);
    const Point from = blocked.mesh.points[part.from], to = blocked.mesh.points[part.to];
    if (split.at == from || split.at == to) return split.at == from ? -HUGE_VAL : HUGE_VAL;
    const Point step = to - from;
    return step.x >= fabs(step.y) ? split.at.x : step.y > 0 ? split.at.y : -split.at.y;
  }

  /// Stable. The first must be by y.
  void sort(const Space& exec, Key key, Workspace<Space>& workspace) {
    const SortedSplits self = *this;
    for_each(
        "quadriga::delaunay::crossings::keys", exec, splits.size, KOKKOS_LAMBDA(Index i) {
          if (key == by_y) self.order.values[i] = i;
          const Split& split = self[i];
          self.order.keys[i] = key == by_part ? split.part
                               : key == along_part
                                   ? ordered_key(self.place_along(split))
                                   : ordered_key(key == by_x ? split.at.x : split.at.y);
        });
    sort_pairs(exec, order, spare, 0, key == by_part ? blocked.name_bits() : 64, workspace);
  }
};

/// Emits the parts that end at a split, and after a subsegment's last split the rest.
template <class Space>
struct ListSplitParts {
  SortedSplits<Space> sorted;
  Span<const Index> input_index, point_of_split;

  template <class Emit>
  QUADRIGA_INLINE void operator()(Index i, Emit&& emit) const {
    const Split& split = sorted[i];
    const Subsegment part = sorted.part_of(split);
    const auto point = [&](Index j, Index otherwise) {
      return j >= 0 && j < sorted.splits.size && sorted[j].part == split.part
                 ? point_of_split[sorted.order.values[j]]
                 : otherwise;
    };
    const Index own = point(i, none), before = point(i - 1, input_index[part.from]);
    const Index edge = sorted.blocked.edge_of(split.part);
    const bool is_even = edge != none && !sorted.blocked.mesh.is_odd(edge);
    for (int copy = 0; copy <= is_even; ++copy) {
      if (before != own) emit(Subsegment{before, own, part.segment});
      if (point(i + 1, none) == none) emit(Subsegment{own, input_index[part.to], part.segment});
    }
  }
};

/// Adds each distinct point of the splits to the graph's, in (x, y) order, and notes which is
/// whose.
template <class Space>
void add_points(const Space& exec, SortedSplits<Space> sorted, Span<Index> point_of_split,
                PlanarGraph& graph, ResultStorage& storage, const std::string& name,
                Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  const BitSet firsts = select(
      "quadriga::delaunay::crossings::distinct", exec, sorted.splits.size,
      KOKKOS_LAMBDA(Index i) { return i == 0 || !(sorted[i].at == sorted[i - 1].at); }, scratch);
  const Index added = read_back(exec, firsts.size());
  const PlanarGraph old = graph;
  const auto old_points = static_cast<Index>(old.points.size());
  const auto points = lasting_array<Point>(exec, storage, name + "points", old_points + added);
  const auto crossings =
      lasting_array<Crossing>(exec, storage, name + "crossings", old.crossings.size + added);
  for_each(
      "quadriga::delaunay::crossings::copy", exec, max(old_points, added), KOKKOS_LAMBDA(Index i) {
        if (i < old_points) points[i] = old.points[i];
        if (i < old.crossings.size) crossings[i] = old.crossings[i];
        if (i < added) crossings[old.crossings.size + i] = Crossing();
      });
  for_each(
      "quadriga::delaunay::crossings::points", exec, sorted.splits.size, KOKKOS_LAMBDA(Index i) {
        const Split& split = sorted[i];
        const Index rank = firsts.count_through(i) - 1;
        if (firsts.has(i)) points[old_points + rank] = {split.at.x + 0.0, split.at.y + 0.0};
        point_of_split[sorted.order.values[i]] = old_points + rank;
        Crossing& own = crossings[old.crossings.size + rank];
        Atomic<Space>::lower(&own.segments, split.segments);
        Atomic<Space>::raise(&own.size_key, ordered_key(split.size));
      });
  graph.points = as_source(points), graph.crossings = crossings;
}

/// Replaces `graph` by that of the mesh and its blocked subsegments, after the splits. Its arrays
/// are in `storage`, under a `name` that the old one's must not have. Blocks.
template <class Space>
void apply_splits(const Space& exec, BlockedParts blocked, Span<const Split> splits,
                  Span<const Index> input_index, PlanarGraph& graph, ResultStorage& storage,
                  const std::string& name, Workspace<Space>& workspace) {
  using Sorted = SortedSplits<Space>;
  Scratch scratch(exec, workspace);
  Sorted sorted{blocked, splits, take_key_values<std::uint64_t>(scratch, splits.size),
                take_key_values<std::uint64_t>(scratch, splits.size)};
  const auto point_of_split = take<Index>(scratch, splits.size);
  sorted.sort(exec, Sorted::by_y, workspace);
  sorted.sort(exec, Sorted::by_x, workspace);
  add_points(exec, sorted, point_of_split, graph, storage, name, workspace);
  sorted.sort(exec, Sorted::along_part, workspace);
  sorted.sort(exec, Sorted::by_part, workspace);

  const BitSet is_split = BitSet::borrow(scratch, 4 * blocked.mesh.triangles.size);
  fill("quadriga::delaunay::crossings::clear", exec, is_split.words, 0);
  for_each(
      "quadriga::delaunay::crossings::mark", exec, splits.size, KOKKOS_LAMBDA(Index i) {
        if (const Index edge = blocked.edge_of(splits[i].part); edge != none)
          is_split.add<Space>(edge);
      });
  const char* const label = "quadriga::delaunay::crossings::parts";
  const auto whole =
      gather<Subsegment>(label, exec, blocked.mesh.triangles.size,
                         ListWholeEdges{blocked.mesh, input_index, is_split}, scratch);
  const auto cut =
      gather<Subsegment>(label, exec, splits.size,
                         ListSplitParts<Space>{sorted, input_index, point_of_split}, scratch);
  if (whole.is_over_limit || cut.is_over_limit)
    fail(past_limit, "segments: their crossings cut them into more than 2^30 parts");
  const auto parts =
      lasting_array<Subsegment>(exec, storage, name + "parts", whole.items.size + cut.items.size);
  copy(label, exec, parts.subspan(0, whole.items.size), whole.items.data);
  copy(label, exec, parts.subspan(whole.items.size, cut.items.size), cut.items.data);
  graph.parts = parts;
}

}  // namespace quadriga::detail::delaunay
