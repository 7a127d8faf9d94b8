// Finding every pair of subsegments that cross. Which of them were blocked depends on the schedule,
// but the pairs do not.
//
// A blocked subsegment is traced through the mesh. That finds the constrained edges on its way. Two
// blocked ones that cross share a triangle, and are tested where they come together: so a bundle
// that runs side by side is tested once, not in each triangle.
#pragma once

#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/sort.hpp>

#include "../gather.hpp"
#include "intersection.hpp"
#include "tracing.hpp"

namespace quadriga::detail::delaunay {

/// A subsegment shall pass through a point.
struct Split {
  Point at;
  Index part;         ///< The lesser half-edge of a constrained edge, or ~i for blocked[i].
  Index segments[2];  ///< That meet there, in ascending order.
};

/// A blocked subsegment in one triangle.
struct Passage {
  Index entry;  ///< The half-edge that it comes in by, or corner 3 where it starts.
  Index blocked;
};

struct BlockedParts {
  TraceableMesh mesh;
  Span<const Subsegment> parts;

  QUADRIGA_INLINE Chord chord(Index from, Index to) const {
    return {mesh.points[from], mesh.points[to]};
  }
  QUADRIGA_INLINE Chord chord(Index i) const { return chord(parts[i].from, parts[i].to); }
};

struct ListPassages : BlockedParts {
  template <class Emit>
  QUADRIGA_INLINE void operator()(Index i, Emit&& emit) const {
    const Index departure = mesh.depart(parts[i].from, parts[i].to).edge;
    // All count as running upwards in (x, y), so that a bundle enters by the same edges.
    const Index start = mesh.origin(departure), goal = other_end(parts[i], start);
    const bool is_forwards = mesh.points[start] < mesh.points[goal];
    Index last = triangle_of(departure);
    if (is_forwards) emit(Passage{half_edge(last, 3), i});
    mesh.trace(departure, goal, [&](Index exit) {
      last = triangle_of(mesh.twin(exit));
      return emit(Passage{is_forwards ? mesh.twin(exit) : exit, i}), true;
    });
    if (!is_forwards) emit(Passage{half_edge(last, 3), i});
  }
};

/// Visits the pairs that cross, each at least once.
struct CrossingPairs : BlockedParts {
  KeyValues<std::uint32_t> passages;  ///< Sorted by entry.

  /// Calls visit(blocked, the other as a Split names it, its chord, its segment).
  template <class Visit>
  QUADRIGA_INLINE void each(Index p, Visit&& visit) const {
    const auto entry = static_cast<Index>(passages.keys[p]),
               count = static_cast<Index>(passages.keys.size);
    const Index own = passages.values[p];
    const Chord line = chord(own);
    Index other = p + 1;
    if (corner_of(entry) < 3) {
      if (mesh.is_constrained(entry))
        visit(own, min(entry, mesh.twin(entry)), chord(mesh.origin(entry), mesh.destination(entry)),
              mesh.segment(entry));
      if (other < count && passages.keys[other] == passages.keys[p])
        other = partition_point(other, count,
                                [&](Index q) { return passages.keys[q] == passages.keys[p]; });
    }
    for (; other < count &&
           triangle_of(static_cast<Index>(passages.keys[other])) == triangle_of(entry);
         ++other) {
      const Index i = passages.values[other];
      if (const Chord second = chord(i); line.parts(second) && second.parts(line))
        visit(own, ~i, second, parts[i].segment);
    }
  }
};

struct ListSplits {
  CrossingPairs pairs;
  double roundoffs;

  template <class Emit>
  QUADRIGA_INLINE void operator()(Index p, Emit&& emit) const {
    pairs.each(p, [&](Index own, Index other, const Chord& chord, Index segment) {
      const Index own_segment = pairs.parts[own].segment;
      Split split{meeting_point(pairs.chord(own), chord, roundoffs),
                  ~own,
                  {min(own_segment, segment), max(own_segment, segment)}};
      emit(split);
      split.part = other;
      emit(split);
    });
  }
};

/// Blocks.
template <class Space>
CrossingPairs find_crossings(const Space& exec, BlockedParts blocked, Scratch<Space>& scratch) {
  const auto list = gather<Passage>("quadriga::delaunay::crossings::trace", exec,
                                    blocked.parts.size, ListPassages{blocked}, scratch, 1 << 28);
  if (list.is_over_limit)
    fail(past_limit, "segments: those that cross others pass through more than 2^28 triangles");
  auto passages = take_key_values<std::uint32_t>(scratch, list.items.size);
  const Span<Index> room{reinterpret_cast<Index*>(list.items.data), 2 * list.items.size};
  KeyValues<std::uint32_t> spare{{reinterpret_cast<std::uint32_t*>(room.data), list.items.size},
                                 room.subspan(list.items.size, list.items.size)};
  for_each(
      "quadriga::delaunay::crossings::keys", exec, list.items.size, KOKKOS_LAMBDA(Index i) {
        passages.keys[i] = list.items[i].entry, passages.values[i] = list.items[i].blocked;
      });
  sort_pairs(exec, passages, spare, 0, bit_width(4 * blocked.mesh.triangles.size),
             scratch.workspace());
  return {blocked, passages};
}

/// Throws an Error that names the first two segments that cross.
template <class Space>
void refuse_crossings(const Space& exec, CrossingPairs pairs) {
  const auto [both] = reduce<FirstFault>(
      "quadriga::delaunay::crossings::first", exec, pairs.passages.keys.size,
      KOKKOS_LAMBDA(Index p, FirstFault & first) {
        pairs.each(p, [&](Index own, Index, const Chord&, Index segment) {
          const Index own_segment = pairs.parts[own].segment;
          first.note(std::int64_t{min(own_segment, segment)} << 32 | max(own_segment, segment));
        });
      });
  fail(bad_value(both >> 32), "segments: ", both >> 32, " and ", both & INT32_MAX,
       " cross, and crossings are refused");
}

}  // namespace quadriga::detail::delaunay
