// Each rank triangulates its region, and then once more the rim of it together with the points it
// is sent. A triangle is taken from the second mesh if its smallest id is a border vertex, and else
// from the first.
#include <quadriga/mpi/delaunay.hpp>

#include "border.hpp"

namespace quadriga::detail::delaunay {

/// One of the two meshes, with its vertices as rows of MeshPart::points.
struct Candidates {
  MeshSource mesh;
  Sites sites;
  Rim rim;
  Index owned;
  bool is_rim_mesh;

  QUADRIGA_INLINE Index row_of(Index v) const {
    if (!is_rim_mesh) return v;
    return v < rim.vertices.size ? rim.vertices[v]
                                 : owned + v - static_cast<Index>(rim.vertices.size);
  }
  QUADRIGA_INLINE int smallest_corner(Index t) const {
    // Own ids ascend with their index, which spares the large mesh a look at them.
    const auto key = [&](int k) {
      return is_rim_mesh ? sites.id(mesh.vertex(t, k)) : mesh.vertex(t, k);
    };
    const std::int64_t a = key(0), b = key(1), c = key(2);
    return (b < a && b < c) + 2 * (c < a && c < b);
  }
  QUADRIGA_INLINE bool is_kept(Index t) const {
    const Index row = row_of(mesh.vertex(t, smallest_corner(t)));
    return row < owned && rim.is_border(row) == is_rim_mesh;
  }
};

template <class Space>
void flag_kept(const Space& exec, Candidates from, Span<Index> kept) {
  for_each(
      "quadriga::mpi::delaunay::select", exec, from.mesh.triangle_count(),
      KOKKOS_LAMBDA(Index t) { kept[t] = from.is_kept(t); });
}

template <class Space>
void write_kept(const Space& exec, Candidates from, Span<const Index> place,
                mpi::MeshPart<Space>& part) {
  const auto ids = as_span(part.triangles);
  const auto rows = as_span(part.local_triangles);
  for_each(
      "quadriga::mpi::delaunay::write", exec, from.mesh.triangle_count(), KOKKOS_LAMBDA(Index t) {
        if (place[t + 1] == place[t]) return;
        const int first = from.smallest_corner(t);
        QUADRIGA_UNROLL
        for (int k = 0; k < 3; ++k) {
          const Index v = from.mesh.vertex(t, first + k);
          ids[3 * place[t] + k] = from.sites.id(v);
          rows[3 * place[t] + k] = from.row_of(v);
        }
      });
}

template <class Space>
void sort_rows(const Space& exec, mpi::MeshPart<Space>& part, int id_bits,
               Workspace<Space>& workspace) {
  const auto ids = as_span(part.triangles);
  const auto rows = as_span(part.local_triangles);
  const std::int64_t count = ids.size / 3;
  Scratch scratch(exec, workspace);
  auto order = take_key_values<std::uint64_t>(scratch, count);
  auto spare = take_key_values<std::uint64_t>(scratch, count);
  const auto old_ids = scratch.template take<std::int64_t>(ids.size);
  const auto old_rows = scratch.template take<Index>(ids.size);
  for (int column = 1; column >= 0; --column) {
    for_each(
        "quadriga::mpi::delaunay::keys", exec, count, KOKKOS_LAMBDA(Index t) {
          if (column == 1) order.values[t] = t;
          order.keys[t] = ids[3 * order.values[t] + column];
        });
    sort_pairs(exec, order, spare, 0, id_bits, workspace);
  }
  for_each(
      "quadriga::mpi::delaunay::copy", exec, ids.size,
      KOKKOS_LAMBDA(Index i) { old_ids[i] = ids[i], old_rows[i] = rows[i]; });
  for_each(
      "quadriga::mpi::delaunay::reorder", exec, ids.size, KOKKOS_LAMBDA(Index i) {
        const Index from = 3 * order.values[i / 3] + i % 3;
        ids[i] = old_ids[from], rows[i] = old_rows[from];
      });
}

template <class Space>
void assemble(const Space& exec, Candidates inner, Candidates outer, mpi::MeshPart<Space>& part,
              Workspace<Space>& workspace) {
  const Index first_outer = inner.mesh.triangle_count(),
              count = first_outer + outer.mesh.triangle_count();
  Scratch scratch(exec, workspace);
  const auto place = scratch.template take<Index>(count + 1);
  const auto outer_place = place.subspan(first_outer, count - first_outer + 1);
  flag_kept(exec, inner, place);
  flag_kept(exec, outer, outer_place);
  exclusive_scan(exec, place, workspace);
  const Index kept = read_back(exec, place.data + count);
  part.storage.fit(exec, part.triangles, "quadriga::mpi::delaunay::triangles", kept);
  part.storage.fit(exec, part.local_triangles, "quadriga::mpi::delaunay::local_triangles", kept);
  write_kept(exec, inner, place, part);
  write_kept(exec, outer, outer_place, part);

  const Index owned = inner.owned, rim_size = static_cast<Index>(inner.rim.vertices.size);
  part.owned_points = owned;
  part.storage.fit(exec, part.points, "quadriga::mpi::delaunay::points",
                   owned + outer.sites.size() - rim_size);
  const auto xy = as_span(part.points);
  for_each(
      "quadriga::mpi::delaunay::points", exec, xy.size / 2, KOKKOS_LAMBDA(Index i) {
        const Point p =
            i < owned ? inner.sites.points[i] : outer.sites.points[i - owned + rim_size];
        xy[2 * i] = p.x, xy[2 * i + 1] = p.y;
      });
}

template <class Space>
void copy_rim(const Space& exec, Sites own, Rim rim, Span<Site> sites) {
  for_each(
      "quadriga::mpi::delaunay::copy_rim", exec, rim.vertices.size,
      KOKKOS_LAMBDA(Index i) { sites[i] = own(rim.vertices[i]); });
}

template <class Space>
void triangulate_across(const Space& exec, const mpi::Communicator& communicator,
                        PointSource points, mpi::MeshPart<Space>& part,
                        const TriangulationOptions& options, Workspace<Space>& workspace) {
  const Region region("quadriga::mpi::delaunay");
  Ranks ranks(communicator);
  Scratch scratch(exec, workspace);
  const Regions regions = settle_regions(exec, ranks, points, scratch, workspace);
  const Sites own = regions.own;
  const auto shares = to_space(exec, regions.shares, scratch);
  auto& inner = part.storage.template keep<Mesh<Space>>("inner");
  auto& outer = part.storage.template keep<Mesh<Space>>("outer");

  Rim rim;
  KeyValues<std::uint32_t> needed;
  ranks.together([&] {
    triangulate(exec, own.points, inner, {false, options.subsets}, workspace);
    rim = find_rim(exec, {as_source(inner, own.points), shares, ranks.self()}, scratch, workspace);
    const auto rim_sites = scratch.template take<Site>(rim.vertices.size);
    copy_rim(exec, own, rim, rim_sites);
    const PointSource rim_points = Sites::of(rim_sites).points;
    triangulate(exec, rim_points, outer, {}, workspace);
    needed = address_border(exec, {as_source(outer, rim_points), shares, ranks.self()}, rim,
                            scratch, workspace);
  });
  const Route route = plan_route(exec, ranks, needed, scratch, workspace);
  const auto sites = take_together<Site>(ranks, scratch, rim.vertices.size + route.arrivals());
  copy_rim(exec, own, rim, sites);
  send(exec, ranks, route, own, sites.subspan(rim.vertices.size, route.arrivals()), workspace);

  ranks.together([&] {
    const Sites both = Sites::of(sites);
    triangulate(exec, both.points, outer, {}, workspace);
    assemble(exec, {as_source(inner), own, rim, own.size(), false},
             {as_source(outer), both, rim, own.size(), true}, part, workspace);
    if (options.canonical_order) sort_rows(exec, part, bit_width(regions.total), workspace);
    fence(exec, "quadriga::mpi::delaunay");
  });
  std::int64_t totals[] = {inner.distinct_points,
                           static_cast<std::int64_t>(part.triangles.extent(0))};
  ranks.reduce(totals, 2, MPI_SUM);
  part.global_distinct_points = totals[0];
  part.global_triangles = totals[1];
  part.bytes_sent = ranks.bytes_sent();
}

#define QUADRIGA_INSTANTIATE(Space)                                                     \
  template void triangulate_across(const Space&, const mpi::Communicator&, PointSource, \
                                   mpi::MeshPart<Space>&, const TriangulationOptions&,  \
                                   Workspace<Space>&);
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_INSTANTIATE)

}  // namespace quadriga::detail::delaunay
