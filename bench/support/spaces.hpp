#pragma once

#include <memory>

#include "harness.hpp"
#include "transfer.hpp"

namespace quadriga::bench {

using support::download;
using support::upload;

/// Registers `which` with the space's name as contender. set_up(exec) returns a Trial, or an
/// optional one; its call is fenced here.
template <class Space, class SetUp>
void add_on(const Space& /*exec*/, const Case& which, SetUp set_up) {
  add(which, detail::SpaceTraits<Space>::name, [=] {
    std::optional<Trial> trial = set_up(Space());
    if (trial) {
      trial->call = [call = std::move(trial->call)] {
        call();
        detail::fence(Space(), "benchmark");
      };
    }
    return trial;
  });
}

template <class SetUp>
void add_on_each_space(const Case& which, SetUp set_up) {
  detail::visit_spaces([&](auto exec) { add_on(exec, which, set_up); });
}

}  // namespace quadriga::bench
