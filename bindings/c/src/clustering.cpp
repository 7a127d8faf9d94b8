#include <algorithm>
#include <cstddef>
#include <quadriga/bindings/clustering.hpp>

#include "calls.hpp"

using namespace quadriga;
using namespace quadriga::c;

static_assert(sizeof(quadriga_measurement) == sizeof(Measurement) &&
              offsetof(quadriga_measurement, charge) == offsetof(Measurement, charge));
static_assert(sizeof(quadriga_volume_measurement) == sizeof(VolumeMeasurement) &&
              offsetof(quadriga_volume_measurement, charge) == offsetof(VolumeMeasurement, charge));
static_assert(sizeof(quadriga_module_geometry) == sizeof(ModuleGeometry));

namespace {

Connectivity connectivity_from(int number) {
  constexpr int numbers[] = {8, 4, 1, 2, 6, 18, 26};  // in the order of the enumerators
  const int* const found = std::find(std::begin(numbers), std::end(numbers), number);
  if (found == std::end(numbers))
    detail::fail(detail::bad_argument, "connectivity: expected 4, 8, 6, 18, 26, 1 or 2; found ",
                 number);
  return static_cast<Connectivity>(found - numbers);
}

bindings::ClusterRequest request_from(const quadriga_pixel_maps* maps,
                                      const quadriga_cluster_options& o) {
  bindings::ClusterRequest request;
  if (maps) {
    request.pedestal = array_from("pedestal", maps->pedestal);
    request.noise = array_from("noise", maps->noise);
    request.mask = array_from("mask", maps->mask);
  }
  request.connectivity = connectivity_from(o.connectivity);
  request.duplicates = enumerator("duplicates", o.duplicates, Duplicates::refuse);
  if (o.time_window >= 0) request.time_window = o.time_window;
  request.min_value = o.min_value;
  request.seed_value = o.seed_value;
  request.min_significance = o.min_significance;
  request.seed_significance = o.seed_significance;
  request.min_size = o.min_size;
  request.min_charge = o.min_charge;
  request.binary_weights = o.binary_weights;
  if (o.per_cell_variance) request.variance = VarianceModel::per_cell;
  request.weighted_time = o.weighted_time;
  request.labels_only = o.labels_only;
  request.equal_values = o.equal_values;
  std::copy_n(o.periodic, 3, request.periodic);
  return request;
}

void point_into(const Handle& found, quadriga_clusters& clusters) {
  clusters.count = std::get<std::int64_t>((*found)["count"]);
  clusters.labels = data_of<int32_t>(found, "labels");
  if (extent_of(found, "centre", 1) == 3) {
    clusters.volume_measurements = data_of<quadriga_volume_measurement>(found, "module");
  } else {
    clusters.measurements = data_of<quadriga_measurement>(found, "module");
  }
}

}  // namespace

quadriga_cluster_options quadriga_cluster_defaults() {
  const ClusterOptions usual;
  quadriga_cluster_options options{};
  options.connectivity = 8;
  options.time_window = -1;
  options.min_value = usual.min_value;
  options.seed_value = usual.seed_value;
  options.min_size = usual.min_size;
  options.min_charge = usual.min_charge;
  return options;
}

quadriga_status quadriga_find_clusters(quadriga_workspace* workspace, const quadriga_cells* cells,
                                       const quadriga_pixel_maps* maps,
                                       const quadriga_cluster_options* options,
                                       quadriga_clusters* clusters) {
  return refill(workspace, clusters, [&](Context& context, std::vector<Handle>& objects) {
    const quadriga_cells& given = required("cells", cells);
    const bindings::CellColumns columns{
        array_from("module", given.module),     array_from("channel0", given.channel0),
        array_from("channel1", given.channel1), array_from("channel2", given.channel2),
        array_from("value", given.value),       array_from("time", given.time)};
    bindings::DetectorTables tables;
    if (given.geometry) {
      tables.geometry =
          array_from("geometry", quadriga_matrix(given.geometry, QUADRIGA_UINT8, given.module_count,
                                                 sizeof(ModuleGeometry)));
    }
    const Handle found = objects.emplace_back(bindings::find_clusters(
        context, columns, tables,
        request_from(maps, options ? *options : quadriga_cluster_defaults())));
    point_into(found, *clusters);
    clusters->time_offsets = data_of<double>(found, "time_offsets");
  });
}

quadriga_status quadriga_find_dense_clusters(quadriga_workspace* workspace,
                                             const quadriga_array* pixels,
                                             const quadriga_pixel_maps* maps,
                                             const quadriga_cluster_options* options,
                                             quadriga_clusters* clusters) {
  using bindings::DenseKind;
  return refill(workspace, clusters, [&](Context& context, std::vector<Handle>& objects) {
    const quadriga_cluster_options chosen = options ? *options : quadriga_cluster_defaults();
    const bindings::Array array = array_from("pixels", required("pixels", pixels));
    const DenseKind kind = chosen.frames    ? DenseKind::frames
                           : array.rank < 3 ? DenseKind::image
                                            : DenseKind::volume;
    point_into(objects.emplace_back(bindings::find_dense_clusters(
                   context, array, kind, context.index_base(), request_from(maps, chosen))),
               *clusters);
  });
}
