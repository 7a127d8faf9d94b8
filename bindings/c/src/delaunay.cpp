#include <algorithm>
#include <quadriga/bindings/delaunay.hpp>

#include "calls.hpp"

using namespace quadriga;
using namespace quadriga::c;

namespace {

bindings::MeshRequest request_from(const quadriga_domain& domain, const quadriga_mesh_options& o) {
  bindings::MeshRequest request;
  request.segments = array_from("segments", domain.segments);
  request.holes = array_from("holes", domain.holes);
  request.regions = array_from("regions", domain.regions);
  request.region_max_area = array_from("region_max_area", domain.region_max_area);
  request.area_field = array_from("area_field", domain.area_field);
  request.area_grid = {o.area_grid[0], o.area_grid[1], o.area_grid[2], o.area_grid[3]};
  request.canonical_order = o.canonical_order;
  request.subsets = o.subsets;
  request.cover = enumerator("cover", o.cover, bindings::MeshCover::seeded);
  if (o.refuse_crossings) request.crossings = bindings::MeshCrossings::refuse;
  if (o.min_angle != 0) request.min_angle = o.min_angle;
  if (o.max_area != 0) request.max_area = o.max_area;
  if (o.max_new_vertices != 0) request.max_new_vertices = o.max_new_vertices;
  std::copy_n(o.periodic, 2, request.periodic);
  if (o.periodic[0] || o.periodic[1]) request.box = {o.box[0], o.box[1], o.box[2], o.box[3]};
  return request;
}

}  // namespace

quadriga_mesh_options quadriga_mesh_defaults() {
  quadriga_mesh_options options{};
  options.area_grid[2] = options.area_grid[3] = 1;
  return options;
}

quadriga_status quadriga_triangulate(quadriga_workspace* workspace, const quadriga_domain* domain,
                                     const quadriga_mesh_options* options, quadriga_mesh* mesh) {
  return refill(workspace, mesh, [&](Context& context, std::vector<Handle>& objects) {
    const bindings::Array points = array_from("points", required("domain", domain).points);
    const Handle made = objects.emplace_back(bindings::triangulate(
        context, points, request_from(*domain, options ? *options : quadriga_mesh_defaults())));
    *mesh = {mesh->storage,
             extent_of(made, "triangles"),
             extent_of(made, "first_occurrence"),
             extent_of(made, "hull"),
             extent_of(made, "poor_triangles"),
             data_of<int32_t>(made, "triangles"),
             data_of<int32_t>(made, "neighbours"),
             data_of<int32_t>(made, "hull"),
             data_of<int32_t>(made, "first_occurrence"),
             data_of<double>(made, "vertices"),
             data_of<int32_t>(made, "segments"),
             data_of<int32_t>(made, "regions"),
             data_of<int32_t>(made, "sources"),
             data_of<int32_t>(made, "poor_triangles"),
             data_of<int8_t>(made, "offsets")};
  });
}
