#pragma once

#include <quadriga/clustering_types.hpp>
#include <quadriga/detail/mpi/digest.hpp>

namespace quadriga::detail::clustering {

inline Settings settings_of(const ClusterOptions& options) {
  const auto& [connectivity, time_window, duplicates, min_value, min_size, min_charge,
               binary_weights, variance, aggregation, seed_value, min_significance,
               seed_significance, weighted_time, labels_only, equal_values, periodic] =
      options;  // the aggregation changes no result
  return Settings(connectivity, time_window, duplicates, min_value, min_size, min_charge,
                  binary_weights, variance, seed_value, min_significance, seed_significance,
                  weighted_time, labels_only, equal_values, periodic);
}

}  // namespace quadriga::detail::clustering
