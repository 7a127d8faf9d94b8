// Each rank triangulates its region, and then once more the rim of it together with the points it
// is sent.
#include <quadriga/detail/call.hpp>

#include "mesh_part.hpp"
#include "regions.hpp"

namespace quadriga::detail::delaunay {

/// The rim's sites, with room for `more` after them.
template <class Space>
Span<Site> extend_rim(const Space& exec, Rim rim, std::int64_t more, Scratch<Space>& scratch) {
  const auto sites = take<Site>(scratch, rim.size() + more);
  copy("quadriga::mpi::delaunay::copy_rim", exec, sites.subspan(0, rim.size()), rim.sites.data);
  return sites;
}

/// The rim's sites, followed by those of other ranks that may be neighbours of its border.
template <class Space>
Span<Site> exchange_borders(const Space& exec, Ranks& ranks, Rim rim, Surroundings surroundings,
                            Scratch<Space>& scratch) {
  constexpr Index guards_per_rank = 8;
  const Sites own = Sites::of(rim.sites);
  const std::vector<Site> guards = shared_sample<Site>(
      exec, ranks, rim.size(), divide_up(rim.size(), guards_per_rank), own, scratch.workspace());
  const auto guard_count = static_cast<std::int64_t>(guards.size());
  const auto guarded = extend_rim(exec, rim, guard_count, scratch);
  copy_from_host(exec, guarded.data + rim.size(), guards.data(), guard_count);

  const auto needed =
      address_border(exec, rim, Sites::of(guarded), surroundings, ranks.count(), scratch);
  const Route route = plan_route(exec, ranks, needed, scratch);
  const auto sites = extend_rim(exec, rim, route.arrivals(), scratch);
  send(exec, ranks, route, own, sites.subspan(rim.size(), route.arrivals()), scratch.workspace());
  return sites;
}

template <class Space>
void build_part(const Space& exec, Ranks& ranks, PointSource points, mpi::MeshPart<Space>& part,
                const TriangulationOptions& options, Workspace<Space>& workspace) {
  const auto [canonical_order, subsets] = options;  // each rank may have its own of these
  part.storage.require_apart_from("points", points.coordinates);
  Scratch scratch(exec, workspace);
  const Regions regions = settle_regions(exec, ranks, points, scratch);
  const Surroundings surroundings{
      regions.shares[ranks.self()].box,
      to_space(exec, peers_by_distance(regions.shares, ranks.self()), scratch)};
  const Patch inner = make_patch(exec, regions.own, subsets, scratch);
  const BitSet left_out = take_empty_slots(exec, inner, scratch);
  const Rim rim = find_rim(exec, inner, surroundings, left_out, scratch);

  const Span<Site> sites = exchange_borders(exec, ranks, rim, surroundings, scratch);
  const Patch outer = make_patch(exec, Sites::of(sites), 0, scratch);
  write_part(exec, {inner, left_out, {}},
             select_at_border(exec, outer, rim, regions.own.size(), scratch),
             Sites::of(sites.subspan(rim.size(), sites.size - rim.size())), part, workspace);
  if (canonical_order) sort_rows(exec, part, bit_width(regions.total), workspace);
  fence(exec, "quadriga::mpi::delaunay");

  std::int64_t totals[] = {inner.vertices(), static_cast<std::int64_t>(part.triangles.extent(0))};
  ranks.reduce(totals, 2, MPI_SUM);
  part.global_distinct_points = totals[0];
  part.global_triangles = totals[1];
}

template <class Space>
void triangulate_across(const Space& exec, const mpi::Communicator& communicator,
                        PointSource points, mpi::MeshPart<Space>& part,
                        const TriangulationOptions& options, Workspace<Space>& workspace) {
  const Call call(exec, "quadriga::mpi::delaunay");
  part.bytes_sent = Ranks::run(communicator, [&](Ranks& ranks) {
    build_part(exec, ranks, points, part, options, workspace);
  });
}

QUADRIGA_COMPILE_FUNCTION(triangulate_across)

}  // namespace quadriga::detail::delaunay
