#include "harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <quadriga/error.hpp>
#include <vector>

namespace quadriga::bench {
namespace {

std::vector<void (*)()>& registrations() {
  static std::vector<void (*)()> all;
  return all;
}

/// The median of as many calls as fit the time budget: steadier than a mean on a shared machine.
double median_seconds(const Trial& trial) {
  const char* const setting = std::getenv("QUADRIGA_BENCH_SECONDS");
  const double budget = setting ? std::atof(setting) : 0.15;
  if (trial.warm_up) trial.call();
  std::vector<double> times;
  for (double spent = 0; times.empty() || (spent < budget && times.size() < 1000);) {
    const auto start = std::chrono::steady_clock::now();
    trial.call();
    times.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    spent += times.back();
  }
  std::sort(times.begin(), times.end());
  return times[(times.size() - 1) / 2];
}

}  // namespace

void add(const Case& which, const std::string& contender,
         std::function<std::optional<Trial>()> set_up) {
  const std::string name =
      which.algorithm + "/" + which.name + "/" + std::to_string(which.size) + "/" + contender;
  const auto run = [which, set_up = std::move(set_up)](benchmark::State& state) {
    const std::optional<Trial> trial = set_up();
    if (!trial) return state.SkipWithError("skipped: its input is not available");
    while (state.KeepRunning()) state.SetIterationTime(median_seconds(*trial));
    state.SetItemsProcessed(which.size);
    if (which.floor_bytes > 0)
      state.SetBytesProcessed(static_cast<std::int64_t>(which.floor_bytes));
    if (!trial->counters) return;
    for (const auto& [counter, value] : trial->counters()) state.counters[counter] = value;
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

std::optional<std::string> data_file(const std::string& relative_path) {
  const char* const folder = std::getenv("QUADRIGA_DATA_DIR");
  if (!folder || !*folder) return std::nullopt;
  return std::string(folder) + "/" + relative_path;
}

Registration::Registration(void (*add_benchmarks)()) { registrations().push_back(add_benchmarks); }

int run_benchmarks(int argc, char** argv, const std::map<std::string, std::string>& context) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  for (const auto& [key, value] : context) benchmark::AddCustomContext(key, value);
  try {
    for (const auto add_benchmarks : registrations()) add_benchmarks();
    benchmark::RunSpecifiedBenchmarks();
  } catch (const Error& error) {  // such as a file missing from QUADRIGA_DATA_DIR
    std::cerr << "quadriga_bench: " << error.what() << '\n';
    return 2;
  }
  return 0;
}

}  // namespace quadriga::bench
