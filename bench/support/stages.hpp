// The time that one call spends in each of its profiling regions.
#pragma once

#include <Kokkos_Core.hpp>
#include <chrono>
#include <vector>

#include "harness.hpp"

namespace quadriga::bench {

/// Returns "STAGE_ms" for each region PREFIX + STAGE. The fences around them cost a little.
template <class Call>
Counters time_stages(const std::string& prefix, Call&& call) {
  using Clock = std::chrono::steady_clock;
  static std::vector<std::pair<std::string, Clock::time_point>> open;
  static Counters regions;
  regions.clear();
  Kokkos::Tools::Experimental::set_push_region_callback([](const char* label) {
    Kokkos::fence();
    open.emplace_back(label, Clock::now());
  });
  Kokkos::Tools::Experimental::set_pop_region_callback([] {
    Kokkos::fence();
    regions[open.back().first] +=
        std::chrono::duration<double, std::milli>(Clock::now() - open.back().second).count();
    open.pop_back();
  });
  call();
  Kokkos::Tools::Experimental::set_callbacks({});
  Counters stages;
  for (const auto& [label, milliseconds] : regions) {
    if (label.rfind(prefix, 0) == 0) stages[label.substr(prefix.size()) + "_ms"] = milliseconds;
  }
  return stages;
}

}  // namespace quadriga::bench
