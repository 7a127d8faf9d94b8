// What the cluster command writes and reports.
#pragma once

#include "inputs.hpp"

namespace quadriga::cli {

struct ClusterOutput {
  io::Array<std::int32_t> labels;
  std::int64_t clusters = 0;
  std::vector<Measurement> measurements;
  std::vector<VolumeMeasurement> volume_measurements;
  std::vector<double> time_offsets;
  std::vector<double> spacepoints;
  std::vector<std::int32_t> spacepoint_origins;
};

/// Whether each pixel passes `min_value`; with maps, whether it is in a cluster.
std::vector<bool> lit_pixels(const ClusterInput& input, const ClusterOutput& output,
                             float min_value);
std::size_t count_distinct_pixels(const io::CellTable& cells);

void write_measurements(const std::string& path, const ClusterInput& input,
                        const ClusterOutput& output);
void write_cluster_shapes(const std::string& path, const ClusterInput& input,
                          const ClusterOutput& output);
/// With three axes, in place of both.
void write_volume_measurements(const std::string& path, const ClusterInput& input,
                               const ClusterOutput& output);
void write_spacepoints(const std::string& path, const ClusterInput& input,
                       const ClusterOutput& output);
void write_labels(const std::string& path, const ClusterOutput& output);

/// Draws the pixels, or the module with the most cells, with a colour for each cluster. Of several
/// planes or frames, each pixel shows the first that is lit.
void draw_clusters(const std::string& path, const ClusterInput& input, const ClusterOutput& output,
                   float min_value);

}  // namespace quadriga::cli
