// The periodic mesh is the open mesh's final triangles and the seam's, sewn together by their
// edges.
#include <quadriga/delaunay/periodic.hpp>
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/first_fault.hpp>
#include <quadriga/detail/sort.hpp>

#include "../rows.hpp"
#include "seam.hpp"

namespace quadriga::detail::delaunay {

inline void round_axis(char name, double& low, double& high) {
  const double farthest = max(fabs(low), fabs(high));
  if (!(high - low >= 0x1p-140 && high - low >= 0x1p-32 * farthest && farthest <= 0x1p248))
    fail(bad_argument, "box: ", name, " from ", low, " to ", high,
         " is empty, under 2^-32 of its coordinates, or beyond 2^248");
  PeriodicAxis::round_ends(low, high);
}

template <class Space>
Span<const Point> wrap_points(const Space& exec, PointSource points, Wrap wrap,
                              Scratch<Space>& scratch) {
  const auto wrapped = take<Point>(scratch, points.size());
  const FirstFault bad = find_fault(
      "quadriga::delaunay::periodic::wrap", exec, points.size(), KOKKOS_LAMBDA(std::int64_t i) {
        wrapped[i] = wrap(points[i]);
        return !wrap.is_in_reach(points[i]) || !is_supported(wrapped[i]);
      });
  if (!bad) return wrapped;
  const Point p{read_element<double>(exec, points.coordinates, 2 * bad.index),
                read_element<double>(exec, points.coordinates, 2 * bad.index + 1)};
  if (is_supported(p))
    fail(bad_value(bad.index), "points: point ", bad.index, " is (", p.x, ", ", p.y,
         "), over 2^40 periods from the box");
  fail_on_unsupported(exec, "points", points, bad.index);
}

/// Writes the rows. An edge whose neighbour is not yet known is listed in `open_edges`.
template <class Space>
struct PeriodicRows {
  BitSet slots;
  Span<const Index> input_index;
  Span<Index> triangles, neighbours;
  Span<std::int8_t> offsets;
  KeyValues<std::uint64_t> open_edges;
  Index* open_count;

  static constexpr int vertex_bits = 28, key_bits = 2 * vertex_bits + 4;

  /// Of the edge opposite a corner, or of its twin.
  QUADRIGA_INLINE std::uint64_t edge_key(Index corner, bool is_twin) const {
    const std::int64_t from = MeshSource::corner(corner / 3, corner % 3 + 1 + is_twin),
                       to = MeshSource::corner(corner / 3, corner % 3 + 2 - is_twin);
    return (std::uint64_t(triangles[from]) << vertex_bits | triangles[to]) << 4 |
           (offsets[2 * to] - offsets[2 * from] + 1) << 2 |
           (offsets[2 * to + 1] - offsets[2 * from + 1] + 1);
  }

  QUADRIGA_INLINE void leave_open(Index corner) const {
    const Index place = Atomic<Space>::add(open_count, 1);
    open_edges.keys[place] = edge_key(corner, false), open_edges.values[place] = corner;
  }

  void write_final(const Space& exec, HalfEdges mesh, Index places) const {
    const PeriodicRows self = *this;
    fill("quadriga::delaunay::periodic::clear", exec, offsets, 0);
    for_each(
        "quadriga::delaunay::extract::triangles", exec, places, KOKKOS_LAMBDA(Index t) {
          constexpr Index lead = 16;
          for (int k = 0; k < 3 && t + lead < places; ++k)
            prefetch(mesh.triangles.data + triangle_of(mesh.twin(half_edge(t + lead, k))));
          const Index link = mesh.note(t).link;
          if (link == none) return;
          const Index first = 3 * self.slots.count_below(triangle_of(link));
          Index edge = half_edge(t, corner_of(link));
          QUADRIGA_UNROLL
          for (int k = 0; k < 3; ++k) {
            self.triangles[first + k] = self.input_index[mesh.origin(edge)];
            edge = next(edge);
            const Index across = mesh.note(triangle_of(mesh.twin(edge))).link;
            self.neighbours[first + k] =
                across == none ? -1 : self.slots.count_below(triangle_of(across));
          }
          for (Index corner = first; corner < first + 3; ++corner) {
            if (self.neighbours[corner] < 0) self.leave_open(corner);
          }
        });
  }

  void write_seam(const Space& exec, const Triangulation& seam, Copies copies) const {
    const PeriodicRows self = *this;
    const HalfEdges mesh = seam.edges;
    const Span<const Index> point_of = seam.sorted.input_index;
    for_each(
        "quadriga::delaunay::periodic::seam_rows", exec, used_places(seam.status),
        KOKKOS_LAMBDA(Index t) {
          const Index link = mesh.note(t).link;
          if (link == none) return;
          const Index first = 3 * self.slots.count_below(triangle_of(link));
          Index edge = half_edge(t, corner_of(link));
          for (std::int64_t corner = first; corner < first + 3; ++corner, edge = next(edge)) {
            const Index point = point_of[mesh.origin(edge)];
            self.triangles[corner] = self.input_index[copies.vertex(point)];
            self.offsets[2 * corner] = static_cast<std::int8_t>(copies.offset(point).x);
            self.offsets[2 * corner + 1] = static_cast<std::int8_t>(copies.offset(point).y);
          }
          for (Index corner = first; corner < first + 3; ++corner) self.leave_open(corner);
        });
  }

  /// Returns the number of edges that have no twin. Blocks.
  Index sew(const Space& exec, Workspace<Space>& workspace) const {
    const PeriodicRows self = *this;
    const Index count = read_back(exec, open_count);
    Scratch scratch(exec, workspace);
    KeyValues<std::uint64_t> edges{open_edges.keys.subspan(0, count),
                                   open_edges.values.subspan(0, count)};
    auto spare = take_key_values<std::uint64_t>(scratch, count);
    sort_pairs(exec, edges, spare, 0, key_bits, workspace);
    return reduce<Total<Index>>(
               "quadriga::delaunay::periodic::sew", exec, count,
               KOKKOS_LAMBDA(Index i, Total<Index> & lone) {
                 const std::uint64_t key = self.edge_key(edges.values[i], true);
                 const Index twin =
                     partition_point(0, count - 1, [&](Index j) { return edges.keys[j] < key; });
                 self.neighbours[edges.values[i]] =
                     edges.keys[twin] == key ? edges.values[twin] / 3 : -1;
                 lone.sum += edges.keys[twin] != key;
               })
        .sum;
  }
};

template <class Space>
void triangulate_periodic(const Space& exec, PointSource points, const PeriodicBox& given,
                          Mesh<Space>& mesh, const TriangulationOptions& options,
                          Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay::periodic");
  mesh.storage.require_apart_from("points", points.coordinates);
  Rectangle box = given.box;
  if (!given.in_x && !given.in_y) fail(bad_argument, "box: it is periodic in neither x nor y");
  if (given.in_x) round_axis('x', box.min_x, box.max_x);
  if (given.in_y) round_axis('y', box.min_y, box.max_y);
  const Point periods{given.in_x ? box.max_x - box.min_x : 0,
                      given.in_y ? box.max_y - box.min_y : 0};
  const Wrap wrap({box.min_x, box.min_y}, periods);
  const Plan plan = make_plan(points.size(), options.subsets);

  Scratch scratch(exec, workspace);
  const Span<const Point> wrapped = wrap_points(exec, points, wrap, scratch);
  const Triangulation open =
      run_stages(exec, as_source(wrapped), plan, LentArrays::borrow(scratch, plan.points), scratch);
  const auto is_taken = take<std::uint8_t>(scratch, 2 * open.status.distinct_points);
  const Copies copies{find_seam(exec, open, wrap, is_taken, scratch), given.in_x ? 3 : 1,
                      given.in_y ? 3 : 1};
  const Triangulation seam =
      triangulate_seam(exec, open.edges.points, copies, periods, is_taken, scratch);
  const BitSet slots = select(
      "quadriga::delaunay::extract::rows", exec, is_taken.size,
      KOKKOS_LAMBDA(Index slot) { return is_taken[slot]; }, scratch);

  MeshSizes sizes{plan.points, read_back(exec, slots.size()), plan.points};
  sizes.periodic_triangles = sizes.triangles;
  resize(exec, mesh, sizes);
  mesh.kind = MeshKind::periodic, mesh.periodicity = {box, given.in_x, given.in_y};
  mesh.distinct_points = open.status.distinct_points;
  copy("quadriga::delaunay::extract::vertices", exec, as_span(mesh.vertices),
       reinterpret_cast<const double*>(wrapped.data));
  copy("quadriga::delaunay::extract::first_occurrence", exec, as_span(mesh.first_occurrence),
       open.sorted.first_occurrence.data);
  // A vertex of the seam has two slots, and each of their edges may have a twin in the open mesh.
  const PeriodicRows<Space> rows{slots,
                                 open.sorted.input_index,
                                 as_span(mesh.triangles),
                                 as_span(mesh.neighbours),
                                 as_span(mesh.offsets),
                                 take_key_values<std::uint64_t>(scratch, 12 * copies.members.size),
                                 take<Index>(scratch, 1).data};
  fill("quadriga::delaunay::periodic::clear", exec, Span<Index>{rows.open_count, 1}, 0);
  rows.write_final(exec, open.edges, open.status.triangles > 0 ? used_places(open.status) : 0);
  rows.write_seam(exec, seam, copies);
  mesh.boundary_edges = rows.sew(exec, workspace);
  if (options.canonical_order) sort_rows(exec, mesh, workspace);
}

QUADRIGA_COMPILE_FUNCTION(triangulate_periodic)

}  // namespace quadriga::detail::delaunay
