#pragma once

#include <quadriga/backends/collectives.hpp>
#include <quadriga/backends/hints.hpp>
#include <quadriga/backends/runtime.hpp>

namespace quadriga::detail {

/// Stands in for the execution space where the threads of one team share data in its scratch.
struct TeamThreads {};
QUADRIGA_SPACE_TRAITS(TeamThreads, "team threads", true, false, void)

/// Calls body(team) `count` times. On a GPU a team has `Threads`, and so few registers that a
/// multiprocessor holds `Resident` teams; on a host it has one thread.
template <int Threads, int Resident, class Space, class Body>
void for_each_team(const char* label, const Space& exec, int count, int scratch_bytes,
                   const Body& body) {
  Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<Threads, Resident>> policy(
      exec, count, is_gpu<Space> ? Threads : 1);
  policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes + 16));
  Kokkos::parallel_for(label, lightweight(policy), body);
}

}  // namespace quadriga::detail

#if defined(QUADRIGA_OVERRIDES_CUDA) && defined(QUADRIGA_DEVICE_PASS)
#include <quadriga/backends/cuda/team_threads.hpp>
#endif
