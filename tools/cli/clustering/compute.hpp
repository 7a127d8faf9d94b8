#pragma once

#include "command.hpp"
#include "outputs.hpp"

namespace quadriga::cli {

/// Clusters the input on the chosen backend, and returns the milliseconds that that took.
double compute_clusters(const Settings& settings, const ClusterInput& input,
                        const ClusterOptions& options, ClusterOutput& output);

}  // namespace quadriga::cli
