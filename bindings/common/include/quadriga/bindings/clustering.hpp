// The calls of quadriga/clustering.hpp and components.hpp.
#pragma once

#include <quadriga/bindings/context.hpp>
#include <quadriga/clustering_types.hpp>

namespace quadriga::bindings {

/// Without a module all cells are in module 0, and without a value each is worth 1.
struct CellColumns {
  Array module, channel0, channel1, channel2, value, time;
};

/// Tables of structs come as (modules, bytes) of uint8.
struct DetectorTables {
  Array geometry, readout, bins, edges;
};

struct ClusterRequest : ClusterOptions {
  Array pedestal, noise, mask;
};

enum class DenseKind { image, frames, volume };

/// With a third channel, this is find_voxel_clusters.
Handle find_clusters(Context& context, const CellColumns& cells, const DetectorTables& tables,
                     const ClusterRequest& request);
Handle enqueue_clusters(Context& context, const CellColumns& cells, const DetectorTables& tables,
                        const ClusterRequest& request);
Handle find_dense_clusters(Context& context, const Array& pixels, DenseKind kind, int first_label,
                           const ClusterRequest& request);
Handle find_components(Context& context, const Array& row_map, const Array& entries);
Handle list_members(Context& context, const Handle& clusters);
Handle make_spacepoints(Context& context, const Handle& clusters, const DetectorTables& tables);

Handle open_stream(Context& context, std::int64_t max_disorder, const ClusterRequest& request);
/// Without a chunk, ends the run.
Handle advance_stream(Context& context, const Handle& stream,
                      const std::optional<CellColumns>& chunk, const DetectorTables& tables,
                      const ClusterRequest& request);

}  // namespace quadriga::bindings
