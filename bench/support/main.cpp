// Starts Kokkos, describes the machine, and measures the memory limit that the report quotes.
#include <fstream>
#include <quadriga/backends/device_name.hpp>
#include <quadriga/detail/view_adaptors.hpp>
#include <quadriga/version.hpp>

#include "spaces.hpp"

namespace quadriga::bench {

template <class Space>
Trial copy_trial(const Space& exec, std::int64_t count) {
  const ResultView<double*, Space> from("from", count), to("to", count);
  const auto source = detail::as_span(from), target = detail::as_span(to);
  const auto copy = KOKKOS_LAMBDA(detail::Index i) { target[i] = source[i]; };
  return {[=, keep = std::pair(from, to)] { detail::for_each("copy", exec, count, copy); }};
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.rfind("model name", 0) == 0) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

}  // namespace quadriga::bench

int main(int argc, char** argv) {
  using namespace quadriga;
  detail::initialize_kokkos(0);
  constexpr std::int64_t count = 1 << 26;
  bench::add_on_each_space({"machine", "copy", count, 16.0 * count},
                           [](auto exec) { return bench::copy_trial(exec, count); });
  const BuildInfo info = build_info();
  const int status = bench::run_benchmarks(
      argc, argv,
      {{"cpu", bench::cpu_name()},
       {"gpu", detail::gpu_name()},
       {"threads", std::to_string(Kokkos::DefaultHostExecutionSpace().concurrency())},
       {"kokkos", info.kokkos_version},
       {"compiler", info.compiler}});
  Kokkos::finalize();
  return status;
}
