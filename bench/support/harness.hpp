// How a benchmark is named and handed to Google Benchmark, so that report.py can set it beside its
// peers.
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

/// The bytes that any code must move in one call. None if memory is not the limit.
struct Traffic {
  double read = 0, written = 0;  ///< In one pass.
  int passes = 1;                ///< Over the same bytes, which a cache may therefore hold.
};

struct Case {
  std::string algorithm;
  std::string name;
  std::int64_t size = 0;
  Traffic traffic = {};
};

/// The report refuses a run in which the contenders of a case differ in "check" or "digest", a
/// "deviation" is above its "tolerance", or a peer has none of these.
using Counters = std::map<std::string, double>;

/// What a benchmark's set-up returns; the closures own the input.
struct Trial {
  std::function<void()> call;               ///< Timed. It must finish its work, fence included.
  std::function<Counters()> counters = {};  ///< Once, after a timed call.
  std::function<void()> prepare = {};       ///< Before each call, and not timed.
};

/// Registers a benchmark. If the filter selects it, `set_up` runs, then one call to warm up, then
/// the timed ones. `set_up` returns nothing to skip, as when data is missing.
void add(const Case& which, const std::string& contender,
         std::function<std::optional<Trial>()> set_up);

/// The path of a file under QUADRIGA_DATA_DIR, if that is set.
std::optional<std::string> data_file(const std::string& relative_path);

/// Defined at namespace scope, has `add_benchmarks` called once Kokkos runs.
struct Registration {
  explicit Registration(void (*add_benchmarks)());
};

/// Hands the command line to Google Benchmark, which exits on --help. False if it is bad.
bool read_options(int argc, char** argv);

/// Returns the program's exit status. `context` describes the machine in the output.
int run_benchmarks(const std::map<std::string, std::string>& context);

}  // namespace quadriga::bench
