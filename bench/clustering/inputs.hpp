// The cells of the clustering benchmarks, shared with the peers.
#pragma once

#include <memory>
#include <quadriga/io/cells.hpp>
#include <vector>

#include "harness.hpp"

namespace quadriga::bench {

struct CellInput {
  io::CellTable cells;
  std::vector<ModuleGeometry> geometry;
  std::optional<std::int64_t> time_window = {};
};

struct CellCase {
  Case which;
  std::function<CellInput()> make;
  bool has_peer = false;  ///< Sorted, and small enough for SparseCCL.
  bool compares_aggregation = false;
  bool is_timed = false;
};

/// Without QUADRIGA_DATA_DIR, the cases of the TrackML event are left out.
const std::vector<CellCase>& cell_cases();

/// The contenders of a case run one after another, so the last input is kept.
std::shared_ptr<const CellInput> input_of(const CellCase& cell_case);

/// Our measurements, computed on the host, for a peer to be checked against.
std::vector<Measurement> our_measurements(const CellInput& input);

/// Keeps the last input of any kind, by the name of its case.
std::shared_ptr<const void> remember(const std::string& name,
                                     const std::function<std::shared_ptr<const void>()>& make);

}  // namespace quadriga::bench
