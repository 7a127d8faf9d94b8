// The four stages of Vasileiou and Psarakis. The host only launches until it needs the mesh's size.
#include <quadriga/detail/call.hpp>

#include "canonical.hpp"
#include "extract.hpp"
#include "merge_subsets.hpp"
#include "merge_zones.hpp"
#include "sort_by_buckets.hpp"
#include "sort_by_radix.hpp"
#include "stages.hpp"

namespace quadriga::detail::delaunay {

template <class Shape, class Space>
void partition(const Space& exec, Plan plan, PointSource points, Status* status,
               SortedPoints sorted, Layout layout, Workspace<Space>& workspace) {
  const Region region("quadriga::delaunay::partition");
  Scratch scratch(exec, workspace);
  const auto borders = take<double>(scratch, plan.max_zones() - 1);
  const CheckedPoints<Space> input{points, status};
  fill("quadriga::delaunay::partition::reset", exec, Span<Status>{status, 1}, Status());
  choose_frame(exec, input, workspace);
  choose_borders(exec, plan, input, borders, workspace);
  if constexpr (Shape::sorts_by_radix) {
    sort_by_radix(exec, input, borders, sorted, workspace);
  } else {
    sort_by_buckets(exec, input, borders, sorted, workspace);
  }
  lay_out_subsets(exec, plan, sorted.zone_begin, status, layout);
}

template <class Shape, class Space>
void join_all(const Space& exec, Plan plan, HalfEdges mesh, Layout layout, Status* status,
              Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  mesh.corners = take<Corner>(scratch, plan.points);
  const auto cuts = take<Cut>(scratch, Shape::cuts_seams ? max_cuts(plan) : 0);
  {
    const Region region("quadriga::delaunay::insert");
    triangulate_subsets<Shape>(exec, plan, mesh, layout);
  }
  {
    const Region region("quadriga::delaunay::merge_subsets");
    merge_subsets<Shape>(exec, plan, mesh, layout, cuts);
  }
  const Region region("quadriga::delaunay::merge_zones");
  merge_zones<Shape>(exec, plan, mesh, layout, cuts);
  for_each(
      "quadriga::delaunay::merge_zones::hull_start", exec, 1, KOKKOS_LAMBDA(Index) {
        status->hull_start = mesh.corners[layout.extremes[0].least].to_infinity;
      });
}

template <class Space>
void size_mesh(const Space& exec, Mesh<Space>& mesh, Index points, Index distinct,
               Index triangles) {
  const Index hull = triangles == 0 ? distinct : 2 * distinct - 2 - triangles;
  mesh.storage.fit(exec, mesh.first_occurrence, "quadriga::delaunay::first_occurrence", points);
  mesh.storage.fit(exec, mesh.triangles, "quadriga::delaunay::triangles", triangles);
  mesh.storage.fit(exec, mesh.neighbours, "quadriga::delaunay::neighbours", triangles);
  mesh.storage.fit(exec, mesh.hull, "quadriga::delaunay::hull", hull);
  mesh.distinct_points = distinct;
}

template <class Shape, class Space>
void extract(const Space& exec, PointSource points, HalfEdges edges, SortedPoints sorted,
             Status* device_status, Mesh<Space>& mesh, Workspace<Space>& workspace) {
  const Region region("quadriga::delaunay::extract");
  const auto n = static_cast<Index>(points.size());
  Scratch scratch(exec, workspace);
  const BitSet ghosts = BitSet::borrow(scratch, 2 * n);
  find_ghosts<Shape>(exec, edges, device_status, ghosts, workspace);
  const Status status = read_back(exec, device_status);
  if (status.first_bad_point)
    fail_on_unsupported(exec, "points", points, status.first_bad_point.index);

  size_mesh(exec, mesh, n, status.distinct_points, status.triangles);
  write_triangles(exec, edges, used_places(status), ghosts, sorted.input_index,
                  as_span(mesh.triangles), as_span(mesh.neighbours));
  copy("quadriga::delaunay::extract::first_occurrence", exec, as_span(mesh.first_occurrence),
       sorted.first_occurrence.data);
  const auto hull = as_span(mesh.hull);
  if (!Shape::walks_hull && hull.size > 64 + n / 8192) {
    rank_hull(exec, edges, used_places(status), ghosts, status.hull_start, sorted.input_index,
              hull);
  } else {
    walk_hull(exec, edges, status.hull_start, sorted.input_index, hull);
  }
}

/// The most that the stages hold at once. In one block, each can reuse what the last has left.
inline std::int64_t scratch_bytes(Plan plan) {
  constexpr std::int64_t per_point =
      sizeof(Point) + 2 * sizeof(Index) + 2 * sizeof(Triangle) + sizeof(Corner);
  constexpr std::int64_t per_subset = sizeof(Subset) + sizeof(Extremes);
  return per_point * plan.points + per_subset * (plan.max_subsets() + plan.max_zones()) +
         std::int64_t{sizeof(Cut)} * max_cuts(plan) + (1 << 14);
}

template <class Space>
Triangulation run_stages(const Space& exec, PointSource points, std::int64_t subsets,
                         Scratch<Space>& scratch) {
  using Shape = ShapeOf<Space>;
  if (points.size() > max_points)
    fail(past_limit, "points: ", points.size(), " are more than the limit of ", max_points);
  if (subsets < 0) fail(bad_argument, "options.subsets: ", subsets, " is negative");
  if (points.size() == 0) return {};

  const Plan plan = make_plan(points.size(), subsets);
  const Index n = plan.points;
  Scratch<Space>(exec, scratch.workspace()).take_bytes(scratch_bytes(plan));
  Status* const status = take<Status>(scratch, 1).data;
  const SortedPoints sorted{take<Point>(scratch, n), take<Index>(scratch, n),
                            take<Index>(scratch, n), take<Index>(scratch, plan.max_zones() + 1)};
  const Layout layout{status, take<Zone>(scratch, plan.max_zones() + 1),
                      take<Subset>(scratch, plan.max_subsets()),
                      take<Extremes>(scratch, plan.max_subsets())};
  partition<Shape>(exec, plan, points, status, sorted, layout, scratch.workspace());

  const HalfEdges edges{sorted.points, take<Triangle>(scratch, 2 * n), {}};
  join_all<Shape>(exec, plan, edges, layout, status, scratch.workspace());
  return {edges, sorted, status};
}

template <class Space>
void triangulate(const Space& exec, PointSource points, Mesh<Space>& mesh,
                 const TriangulationOptions& options, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::delaunay");
  mesh.storage.require_apart_from("points", points.coordinates);
  const Scratch whole_call(exec, workspace);
  {
    Scratch scratch(exec, workspace);
    const auto [edges, sorted, status] = run_stages(exec, points, options.subsets, scratch);
    if (!status) return size_mesh(exec, mesh, 0, 0, 0);
    extract<ShapeOf<Space>>(exec, points, edges, sorted, status, mesh, workspace);
  }
  if (options.canonical_order)
    order_canonically(exec, static_cast<Index>(points.size()), as_span(mesh.triangles),
                      as_span(mesh.neighbours), workspace);
}

QUADRIGA_COMPILE_FUNCTION(run_stages)
QUADRIGA_COMPILE_FUNCTION(triangulate)

}  // namespace quadriga::detail::delaunay
