// Prints one JSON object for each case; `report.py scaling` runs this at each rank count.
// Usage: mpirun -n RANKS quadriga_bench_mpi [--fixed-size] [PART_OF_A_NAME]
#include <malloc.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>

#include "scaling.hpp"

namespace quadriga::bench {
namespace {

auto& cases() {
  static std::map<std::string, std::function<Scaling(int, int, int)>> all;
  return all;
}

double greatest(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

double seconds_of_slowest(const std::function<void()>& call) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  call();
  Kokkos::fence();
  return greatest(MPI_Wtime() - start);
}

/// Medians over warm calls. The two take turns, so that a drift of the machine hits both.
std::pair<double, double> milliseconds(const Scaling& scaling) {
  scaling.alone();
  std::vector<double> alone, together;
  for (double spent = 0; alone.size() < 5 || spent < 0.3; spent += alone.back() + together.back()) {
    alone.push_back(seconds_of_slowest(scaling.alone));
    together.push_back(seconds_of_slowest(scaling.together));
  }
  const auto median = [](std::vector<double>& times) {
    std::sort(times.begin(), times.end());
    return 1e3 * times[times.size() / 2];
  };
  return {median(alone), median(together)};
}

/// A figure of /proc/self/status, such as the peak of resident memory.
double megabytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.rfind(key, 0) == 0) return std::stod(line.substr(key.size())) * 1.024e-3;
  }
  return 0;
}

void run(const std::string& name, const std::function<Scaling(int, int, int)>& set_up,
         bool fixed_size) {
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak
  const double before = megabytes("VmRSS:");
  const Scaling scaling = set_up(rank, ranks, fixed_size ? ranks : 1);
  const double bytes = greatest(static_cast<double>(scaling.together()));
  const double peak = greatest(megabytes("VmHWM:") - before);
  const auto [alone, together] = fixed_size ? std::pair(0.0, 0.0) : milliseconds(scaling);
  if (rank != 0) return;
  const char* const transfers = !detail::is_gpu<RankSpace> ? "host"
                                : world().gpu_aware        ? "gpu_aware"
                                                           : "staged";
  std::printf(
      "{\"case\": \"%s\", \"ranks\": %d, \"transfers\": \"%s\", \"fixed_size\": %s, "
      "\"alone_ms\": %.3f, \"together_ms\": %.3f, \"bytes_sent\": %.0f, \"peak_mb\": %.1f}\n",
      name.c_str(), ranks, transfers, fixed_size ? "true" : "false", alone, together, bytes, peak);
  std::fflush(stdout);
}

}  // namespace

mpi::Communicator world() {
  return {MPI_COMM_WORLD, std::getenv("QUADRIGA_GPU_AWARE_MPI") != nullptr};
}

ScalingCase::ScalingCase(const std::string& name, std::function<Scaling(int, int, int)> set_up) {
  cases()[name] = std::move(set_up);
}

}  // namespace quadriga::bench

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  quadriga::detail::initialize_kokkos(1);
  const bool fixed_size = argc > 1 && std::string(argv[1]) == "--fixed-size";
  const std::string filter = argc > 1 + fixed_size ? argv[argc - 1] : "";
  for (const auto& [name, set_up] : quadriga::bench::cases()) {
    if (name.find(filter) != std::string::npos) quadriga::bench::run(name, set_up, fixed_size);
  }
  Kokkos::finalize();
  MPI_Finalize();
}
