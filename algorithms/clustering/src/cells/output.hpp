#pragma once

#include "measure.hpp"

namespace quadriga::detail::clustering {

/// Where the clusters of a call go.
template <class Space, int Rank>
struct Output {
  ResultView<MeasurementOf<Rank>*, Space>& measurements;
  ResultView<double*, Space>& time_offsets;
  ResultStorage& storage;
  Index* count;  ///< In the space's memory.
  bool is_measured;
  bool has_time_offsets;

  Rows<Rank> resize(const Space& exec, Index rows) const {
    if (!is_measured) rows = 0;
    storage.fit(exec, measurements, "quadriga::clustering::measurements", rows);
    storage.fit(exec, time_offsets, "quadriga::clustering::time_offsets",
                has_time_offsets ? rows : 0);
    most_rows() = max(most_rows(), rows);
    return {as_span(measurements), as_span(time_offsets)};
  }

  /// The rows that `resize` can give without allocating or throwing.
  Index room() const { return storage.has_supplied() ? 0 : most_rows(); }

  Index& most_rows() const { return storage.keep<Index>("most rows"); }
};

}  // namespace quadriga::detail::clustering
