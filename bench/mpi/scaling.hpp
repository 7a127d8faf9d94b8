// Weak scaling: a distributed call against as many single-process calls side by side.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <quadriga/mpi/communicator.hpp>
#include <string>

#include "transfer.hpp"

namespace quadriga::bench {

/// On a host, ranks have one thread each.
using RankSpace = Kokkos::DefaultExecutionSpace;

mpi::Communicator world();

/// What one rank does; the closures own its share of the input.
struct Scaling {
  std::function<void()> alone;
  std::function<std::int64_t()> together;  ///< Returns the bytes that this rank sent.
};

/// Defined at namespace scope, adds a case named ALGORITHM/INPUT. `set_up` makes one of `shares`
/// equal shares of the input for each rank: 1 for weak scaling, the rank count for a fixed problem.
struct ScalingCase {
  ScalingCase(const std::string& name,
              std::function<Scaling(int rank, int ranks, int shares)> set_up);
};

}  // namespace quadriga::bench
