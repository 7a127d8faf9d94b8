// Starts Kokkos, and describes the machine.
#include <fstream>
#include <quadriga/version.hpp>

#include "harness.hpp"
#include "start_kokkos.hpp"

namespace {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.rfind("model name", 0) == 0) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

std::string gpu_name() {
#ifdef KOKKOS_ENABLE_CUDA
  return Kokkos::Cuda().cuda_device_prop().name;
#else
  return "none";
#endif
}

}  // namespace

int main(int argc, char** argv) {
  using namespace quadriga;
  if (!bench::read_options(argc, argv)) return 2;
  support::start_kokkos(0);
  const BuildInfo info = build_info();
  const int status = bench::run_benchmarks(
      {{"cpu", cpu_name()},
       {"gpu", gpu_name()},
       {"threads", std::to_string(Kokkos::DefaultHostExecutionSpace().concurrency())},
       {"kokkos", info.kokkos_version},
       {"compiler", info.compiler}});
  Kokkos::finalize();
  return status;
}
