#include "harness.hpp"

#include <benchmark/benchmark.h>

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

/// Google Benchmark enters a benchmark again for each guess at the iterations and for each
/// repetition. Its trial is kept for that, but only one at a time: some need most of the memory.
struct WarmTrial {
  std::string name;
  std::optional<Trial> trial;
  std::optional<Counters> counters;
} current;

void switch_to(const std::string& name, const std::function<std::optional<Trial>()>& set_up) {
  if (current.name == name) return;
  current = {};
  current = {name, set_up(), {}};
  if (!current.trial) return;
  if (current.trial->prepare) current.trial->prepare();
  current.trial->call();
}

void time_calls(benchmark::State& state, const Trial& trial) {
  for ([[maybe_unused]] auto _ : state) {
    if (trial.prepare) {
      state.PauseTiming();
      trial.prepare();
      state.ResumeTiming();
    }
    trial.call();
  }
}

void count_work(benchmark::State& state, const Case& which) {
  state.SetItemsProcessed(state.iterations() * which.size);
  const auto [read, written, passes] = which.traffic;
  if (read + written == 0) return;
  state.SetBytesProcessed(state.iterations() * passes * static_cast<std::int64_t>(read + written));
  state.counters["bytes_read"] = read;
  state.counters["bytes_written"] = written;
  state.counters["passes"] = passes;
}

}  // namespace

void add(const Case& which, const std::string& contender,
         std::function<std::optional<Trial>()> set_up) {
  const std::string name =
      which.algorithm + "/" + which.name + "/" + std::to_string(which.size) + "/" + contender;
  const auto run = [name, which, set_up = std::move(set_up)](benchmark::State& state) {
    switch_to(name, set_up);
    const std::optional<Trial>& trial = current.trial;
    if (!trial) return state.SkipWithError("skipped: its input is not available");
    time_calls(state, *trial);
    count_work(state, which);
    if (!current.counters) current.counters = trial->counters ? trial->counters() : Counters{};
    state.counters.insert(current.counters->begin(), current.counters->end());
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->UseRealTime()->Unit(benchmark::kMillisecond);
}

std::optional<std::string> data_file(const std::string& relative_path) {
  const char* const folder = std::getenv("QUADRIGA_DATA_DIR");
  if (!folder || !*folder) return std::nullopt;
  return std::string(folder) + "/" + relative_path;
}

Registration::Registration(void (*add_benchmarks)()) { registrations().push_back(add_benchmarks); }

bool read_options(int argc, char** argv) {
  const char* const seconds = std::getenv("QUADRIGA_BENCH_SECONDS");
  std::string min_time = std::string("--benchmark_min_time=") + (seconds ? seconds : "0.15");
#ifdef QUADRIGA_MIN_TIME_HAS_UNIT  // which version 1.7 refuses, and later ones ask for
  min_time += 's';
#endif
  std::vector<char*> arguments(argv, argv + argc);
  arguments.insert(arguments.begin() + 1, min_time.data());  // first, so that the user's own wins
  int count = argc + 1;
  benchmark::Initialize(&count, arguments.data());
  return !benchmark::ReportUnrecognizedArguments(count, arguments.data());
}

int run_benchmarks(const std::map<std::string, std::string>& context) {
  for (const auto& [key, value] : context) benchmark::AddCustomContext(key, value);
  int status = 0;
  try {
    for (const auto add_benchmarks : registrations()) add_benchmarks();
    benchmark::RunSpecifiedBenchmarks();
  } catch (const Error& error) {  // such as a file missing from QUADRIGA_DATA_DIR
    std::cerr << "quadriga_bench: " << error.what() << '\n';
    status = 2;
  }
  current = {};  // its Views must go before Kokkos does
  return status;
}

}  // namespace quadriga::bench
