// Finding every pair of subsegments that cross. Which of them were blocked depends on the schedule,
// but the pairs do not.
//
// A blocked subsegment is traced through the mesh. That finds the constrained edges on its way. Two
// blocked ones that cross share a triangle, and are tested where they come together: so a bundle
// that runs side by side is tested once, not in each triangle.
#pragma once

#include <quadriga/detail/bit_set.hpp>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/sort.hpp>

#include "../gather.hpp"
#include "intersection.hpp"
#include "tracing.hpp"

namespace quadriga::detail::delaunay {

/// A subsegment shall pass through a point.
struct Split {
  Point at;
  std::uint32_t part;     ///< As BlockedParts names it.
  std::int64_t segments;  ///< That meet there: the lesser above the greater.
  double size;            ///< Of the coordinates that the point was computed from.
};

/// A blocked subsegment in one triangle.
struct Passage {
  Index entry;  ///< The half-edge that it comes in by, or corner 3 where it starts.
  Index blocked;
};

/// Names the blocked subsegments by their indices, and after those the constrained edges.
struct BlockedParts {
  TraceableMesh mesh;
  Span<const Subsegment> parts;

  QUADRIGA_INLINE std::uint32_t name_of(Index edge) const {
    return static_cast<std::uint32_t>(parts.size + min(edge, mesh.twin(edge)));
  }
  int name_bits() const { return bit_width(parts.size + 4 * mesh.triangles.size); }
  /// `none` for a blocked one.
  QUADRIGA_INLINE Index edge_of(std::uint32_t name) const {
    return name < parts.size ? none : static_cast<Index>(name - parts.size);
  }

  QUADRIGA_INLINE Subsegment operator[](std::uint32_t name) const {
    const Index edge = edge_of(name);
    return edge == none ? parts[name]
                        : Subsegment{mesh.origin(edge), mesh.destination(edge), mesh.segment(edge)};
  }
  QUADRIGA_INLINE Chord chord(const Subsegment& part) const {
    return {mesh.points[part.from], mesh.points[part.to]};
  }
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

/// Emits the pairs that cross, each at least once: the greater name above `low_bits` of the lesser.
struct CrossingPairs : BlockedParts {
  KeyValues<std::uint32_t> passages;  ///< Sorted by entry.
  int low_bits;

  template <class Emit>
  QUADRIGA_INLINE void operator()(Index p, Emit&& emit) const {
    const auto entry_of = [&](Index q) { return static_cast<Index>(passages.keys[q]); };
    const Index entry = entry_of(p), own = passages.values[p],
                count = static_cast<Index>(passages.keys.size);
    const Chord line = chord(parts[own]);
    Index other = p + 1;
    if (corner_of(entry) < 3) {
      if (mesh.is_constrained(entry)) emit(std::uint64_t{name_of(entry)} << low_bits | own);
      if (other < count && entry_of(other) == entry)
        other = partition_point(other, count, [&](Index q) { return entry_of(q) == entry; });
    }
    for (; other < count && triangle_of(entry_of(other)) == triangle_of(entry); ++other) {
      const Index i = passages.values[other];
      if (const Chord second = chord(parts[i]); line.parts(second) && second.parts(line))
        emit(std::uint64_t(max(own, i)) << low_bits | min(own, i));
    }
  }

  QUADRIGA_INLINE std::uint32_t name_in(std::uint64_t pair, bool greater) const {
    return static_cast<std::uint32_t>(greater ? pair >> low_bits : pair & ((1U << low_bits) - 1));
  }
  /// The lesser segment above the greater.
  QUADRIGA_INLINE std::int64_t segments_of(std::uint64_t pair) const {
    const Index one = (*this)[name_in(pair, false)].segment,
                other = (*this)[name_in(pair, true)].segment;
    return std::int64_t{min(one, other)} << 32 | max(one, other);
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
  return {blocked, passages, bit_width(blocked.parts.size)};
}

/// Two splits for each crossing, or none if there are far more than `most`. Blocks.
template <class Space>
Span<const Split> list_splits(const Space& exec, CrossingPairs crossings, double roundoffs,
                              std::int64_t most, Scratch<Space>& scratch) {
  const auto found = gather<std::uint64_t>("quadriga::delaunay::crossings::pairs", exec,
                                           crossings.passages.keys.size, crossings, scratch,
                                           min<std::int64_t>(most, 1 << 23) * 32 + (1 << 20));
  if (found.is_over_limit) return {};
  KeyValues<std::uint64_t> pairs{found.items, {}},
      spare{take<std::uint64_t>(scratch, found.items.size), {}};
  sort_pairs(exec, pairs, spare, 0, crossings.low_bits + crossings.name_bits(),
             scratch.workspace());
  const BitSet firsts = select(
      "quadriga::delaunay::crossings::distinct", exec, pairs.keys.size,
      KOKKOS_LAMBDA(Index i) { return i == 0 || pairs.keys[i] != pairs.keys[i - 1]; }, scratch);
  const auto splits = take<Split>(scratch, 2 * read_back(exec, firsts.size()));
  for_each_member(
      "quadriga::delaunay::crossings::meet", exec, firsts,
      KOKKOS_LAMBDA(std::int64_t i, Index place) {
        const std::uint32_t one = crossings.name_in(pairs.keys[i], false),
                            other = crossings.name_in(pairs.keys[i], true);
        const Chord first = crossings.chord(crossings[one]),
                    second = crossings.chord(crossings[other]);
        splits[2 * place] = splits[2 * place + 1] = {meeting_point(first, second, roundoffs), one,
                                                     crossings.segments_of(pairs.keys[i]),
                                                     min(first.size(), second.size())};
        splits[2 * place + 1].part = other;
      });
  return splits;
}

/// Throws an Error that names the first two segments that cross.
template <class Space>
void refuse_crossings(const Space& exec, CrossingPairs pairs) {
  const auto [both] = reduce<FirstFault>(
      "quadriga::delaunay::crossings::first", exec, pairs.passages.keys.size,
      KOKKOS_LAMBDA(Index p, FirstFault & first) {
        pairs(p, [&](std::uint64_t pair) { first.note(pairs.segments_of(pair)); });
      });
  fail(bad_value(both >> 32), "segments: ", both >> 32, " and ", both & INT32_MAX,
       " cross, and crossings are refused");
}

}  // namespace quadriga::detail::delaunay
