// How a benchmark is named and timed, so that report.py can set it beside its peers.
//
// A name is ALGORITHM/CASE/SIZE/CONTENDER. The contender is a backend or a peer; rows that differ
// only in it are compared. SIZE is the number of items, which "items_per_second" counts.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

namespace quadriga::bench {

struct Case {
  std::string algorithm;
  std::string name;
  std::int64_t size = 0;
  double floor_bytes = 0;  ///< What any code must read and write; 0 if memory is not the limit.
};

using Counters = std::map<std::string, double>;

/// What a benchmark's set-up returns; the closures own the input.
struct Trial {
  std::function<void()> call;  ///< Timed. It must finish its work, fence included.
  /// After the calls. The report refuses a run in which contenders differ in "check".
  std::function<Counters()> counters = {};
  bool warm_up = true;  ///< False for a call so long that the first one tells.
};

/// Registers a benchmark. `set_up` runs once, and only if the filter selects it; it returns nothing
/// to skip, as when data is missing.
void add(const Case& which, const std::string& contender,
         std::function<std::optional<Trial>()> set_up);

/// The path of a file under QUADRIGA_DATA_DIR, if that is set.
std::optional<std::string> data_file(const std::string& relative_path);

/// Defined at namespace scope, has `add_benchmarks` called once Kokkos runs.
struct Registration {
  explicit Registration(void (*add_benchmarks)());
};

int run_benchmarks(int argc, char** argv, const std::map<std::string, std::string>& context);

}  // namespace quadriga::bench
