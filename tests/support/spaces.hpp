// Running one test on every backend.
#pragma once

#include <cstring>
#include <quadriga/backends/spaces.hpp>

#include "catch.hpp"
#include "transfer.hpp"

namespace quadriga::test {

using support::download;
using support::upload;

/// Calls body(exec) for each enabled space; failures name the space.
template <class Body>
void on_each_space(Body&& body) {
  detail::visit_spaces([&](auto exec) {
    INFO("backend " << detail::SpaceTraits<decltype(exec)>::name);
    body(exec);
  });
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

/// Checks that compute(exec), a vector, has the same bits on every space, and returns it. CTest
/// repeats the tests tagged [threads] at 1, 2, 3 and 16 threads, each time against Serial.
template <class Compute>
auto same_on_each_space(Compute&& compute) {
  std::optional<decltype(compute(Kokkos::DefaultExecutionSpace()))> first;
  on_each_space([&](auto exec) {
    auto result = compute(exec);
    if (first) {
      CHECK(same_bits(result, *first));
    } else {
      first = std::move(result);
    }
  });
  return *first;
}

}  // namespace quadriga::test
