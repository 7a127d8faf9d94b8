// From half-edges to the Mesh: ghosts are dropped and vertices get their input indices back.
#pragma once

#include "slots.hpp"

namespace quadriga::detail::delaunay {

/// The rows of the Mesh that is being written.
struct Rows {
  Span<Index> triangles, neighbours;
};

/// Each triangle's `link` says where it goes and which corner is first; row_of(where) is its row.
template <class RowOf>
struct WriteTriangles {
  HalfEdges mesh;
  Span<const Index> input_index;
  Rows rows;
  RowOf row_of;

  QUADRIGA_INLINE void operator()(Index t) const {
    // A quarter of the neighbours are in other zones, far off in memory.
    constexpr Index lead = 16;
    for (int k = 0; k < 3 && t + lead < mesh.triangles.size; ++k)
      prefetch(mesh.triangles.data + triangle_of(mesh.twin(half_edge(t + lead, k))));
    const Index link = mesh.note(t).link;
    if (link == none) return;
    const std::int64_t row = row_of(triangle_of(link));
    const Index first = half_edge(t, corner_of(link));
    const HalfEdge edges[3] = {mesh.at(first), mesh.at(next(first)), mesh.at(previous(first))};
    QUADRIGA_UNROLL
    for (int k = 0; k < 3; ++k) {
      const Index across = mesh.note(triangle_of(edges[(k + 1) % 3].twin)).link;
      rows.triangles[3 * row + k] = input_index[edges[k].origin];
      rows.neighbours[3 * row + k] = across == none ? -1 : row_of(triangle_of(across));
    }
  }
};

struct RowOfSlot {
  Outline outline;

  QUADRIGA_INLINE Index operator()(Index slot) const { return outline.row_of(slot); }
};

/// Vertices ascend with their zone and then with x, and an arc is monotone in both. So a vertex's
/// place on the hull follows from counts, and no thread walks along it.
template <class Space>
void write_hull(const Space& exec, Outline outline, Layout layout, Span<const Index> input_index,
                Span<Index> hull) {
  const BitSet set = outline.set;
  const Index first_word = outline.start_of(0) / BitSet::word_bits;
  for_each(
      "quadriga::delaunay::extract::hull", exec, set.words.size - first_word,
      KOKKOS_LAMBDA(Index i) {
        if (hull.size == 1 && i == 0) hull[0] = input_index[0];
        const Index word = first_word + i;
        for (std::uint32_t bits = set.words[word]; bits != 0; bits &= bits - 1) {
          const Index member = word * BitSet::word_bits + lowest_bit(bits);
          const Index arc = member / outline.points - 2, vertex = member % outline.points;
          if (arc < 0) continue;
          const auto before = [&](Index v) { return set.count_below(outline.start_of(arc) + v); };
          Index place = before(vertex);
          if (arc == lower_left || arc == upper_right) {  // x runs against the zones
            const Zone* const zone = &layout.zones[layout.zone_of_point(vertex)];
            place = before(zone[0].begin) + before(zone[1].begin) - 1 - place;
          }
          if (arc == lower_left || arc == upper_left)  // downwards
            place = before(0) + before(outline.points) - 1 - place;
          place -= set.count_below(outline.start_of(0));
          if (place < hull.size) hull[place] = input_index[vertex];  // a line has no way back
        }
      });
}

}  // namespace quadriga::detail::delaunay
