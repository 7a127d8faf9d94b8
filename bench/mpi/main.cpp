// Each case is three benchmarks, named ALGORITHM/INPUT/RANKS/VARIANT; `report.py scaling` runs them
// at each rank count.
//
// Only rank 0 runs Google Benchmark. Before each call it tells the others which one is next, so
// they make the same calls whatever the options choose: how many, how often and in which order.
#include <malloc.h>

#include <cstdlib>
#include <fstream>
#include <vector>

#include "harness.hpp"
#include "scaling.hpp"
#include "start_kokkos.hpp"

namespace quadriga::bench {
namespace {

struct NamedCase {
  std::string name;
  std::function<Scaling(int, int, int)> set_up;
};

/// In the same order on every rank, since all run one program.
std::vector<NamedCase>& cases() {
  static std::vector<NamedCase> all;
  return all;
}

enum class Variant { alone, together, fixed_size };

struct Order {
  static constexpr int stop = -1;

  int index = stop;  ///< Into cases().
  Variant variant = Variant::alone;
};

/// Every rank gets the order of rank 0.
Order broadcast(Order order) {
  MPI_Bcast(&order, sizeof order, MPI_BYTE, 0, MPI_COMM_WORLD);
  return order;
}

double greatest(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

/// A figure of /proc/self/status, such as the peak of resident memory.
double megabytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.rfind(key, 0) == 0) return std::stod(line.substr(key.size())) * 1.024e-3;
  }
  return 0;
}

/// What each rank does with an order. Both steps are collective.
class Rank {
 public:
  Rank() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
  }

  bool leads() const { return rank_ == 0; }
  int ranks() const { return ranks_; }
  const Counters& counters() const { return counters_; }

  /// The ranks leave this together.
  void prepare(Order order) {
    const std::pair input(order.index, order.variant == Variant::fixed_size);
    if (input != input_) set_up(cases()[order.index], input.second ? ranks_ : 1);
    input_ = input;
    MPI_Barrier(MPI_COMM_WORLD);
  }

  /// Lasts as long as the slowest rank does.
  void call(Order order) const {
    if (order.variant == Variant::alone) {
      scaling_.alone();
    } else {
      scaling_.together();
    }
    Kokkos::fence();
    MPI_Barrier(MPI_COMM_WORLD);
  }

 private:
  void set_up(const NamedCase& which, int shares) {
    scaling_ = {};
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak
    const double before = megabytes("VmRSS:");
    scaling_ = which.set_up(rank_, ranks_, shares);
    counters_["bytes_sent"] = greatest(static_cast<double>(scaling_.together()));
    counters_["peak_mb"] = greatest(megabytes("VmHWM:") - before);
  }

  int rank_ = 0, ranks_ = 0;
  std::optional<std::pair<int, bool>> input_;  ///< The case, and whether its size is fixed.
  Scaling scaling_;
  Counters counters_;
};

void add_order(Rank& rank, Order order, const char* contender) {
  const std::string& name = cases()[order.index].name;
  const std::size_t slash = name.find('/');
  add({name.substr(0, slash), name.substr(slash + 1), rank.ranks()}, contender, [&rank, order] {
    return Trial{
        [&rank, order] { rank.call(order); },
        [&rank, order] { return order.variant == Variant::alone ? Counters{} : rank.counters(); },
        [&rank, order] { rank.prepare(broadcast(order)); }};
  });
}

void lead(Rank& rank) {
  for (int index = 0; index < static_cast<int>(cases().size()); ++index) {
    add_order(rank, {index, Variant::alone}, "alone");
    add_order(rank, {index, Variant::together}, "together");
    add_order(rank, {index, Variant::fixed_size}, "fixed_size");
  }
  const char* const transfers = !detail::is_gpu<RankSpace> ? "host"
                                : world().gpu_aware        ? "gpu_aware"
                                                           : "staged";
  const int status = run_benchmarks({{"transfers", transfers}});
  if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);  // the others may be inside a call
  broadcast({Order::stop});
}

void follow(Rank& rank) {
  for (Order order = broadcast({}); order.index != Order::stop; order = broadcast({})) {
    rank.prepare(order);
    rank.call(order);
  }
}

}  // namespace

mpi::Communicator world() {
  return {MPI_COMM_WORLD, std::getenv("QUADRIGA_GPU_AWARE_MPI") != nullptr};
}

ScalingCase::ScalingCase(const std::string& name, std::function<Scaling(int, int, int)> set_up) {
  cases().push_back({name, std::move(set_up)});
}

}  // namespace quadriga::bench

int main(int argc, char** argv) {
  using namespace quadriga;
  if (!bench::read_options(argc, argv)) return 2;
  MPI_Init(&argc, &argv);
  support::start_kokkos(1);
  if (bench::Rank rank; rank.leads()) {
    bench::lead(rank);
  } else {
    bench::follow(rank);
  }
  Kokkos::finalize();
  MPI_Finalize();
}
