// Running a library call on the chosen backend.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <quadriga/backends/runtime.hpp>

#include "command.hpp"
#include "transfer.hpp"

namespace quadriga::cli {

/// Calls body(exec) with an instance of the space that --backend names.
template <class Body>
void on_backend(const Settings& settings, Body&& body) {
  detail::visit_spaces([&](auto exec) {
    if (settings.backend == detail::SpaceTraits<decltype(exec)>::name) body(exec);
  });
}

/// The median time of --repeat fenced calls, to the microsecond.
template <class Space, class Call>
double median_milliseconds(const Settings& settings, const Space& exec, Call&& call) {
  std::vector<double> times;
  for (int i = 0; i < settings.repeat; ++i) {
    detail::fence(exec, "quadriga::cli::before");
    const auto start = std::chrono::steady_clock::now();
    call();
    detail::fence(exec, "quadriga::cli::after");
    times.push_back(
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
            .count());
  }
  std::sort(times.begin(), times.end());
  return std::round((times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2) / 1000;
}

}  // namespace quadriga::cli
