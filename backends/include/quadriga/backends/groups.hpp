// A group is `Width` lanes that work on one task together. On a GPU each lane is a thread; on a
// host one thread plays them all. So write a kernel for a thread that has any share of the lanes:
// loop with `each`, keep what it finds in locals, and combine those through the collectives.
//
// All threads of a warp must make the same collective calls, also if they are in different groups.
#pragma once

#include <quadriga/backends/collectives.hpp>
#include <quadriga/backends/runtime.hpp>

namespace quadriga::detail {

template <class Space, int Width>
class Group : public Collectives<Space, Width> {
  using Base = Collectives<Space, Width>;

 public:
  static_assert(warp_size % Width == 0);
  static constexpr int width = Width;

  template <class T>
  using PerLane = LaneValues<T, Width / Base::threads>;

  void* scratch;  ///< All threads of the group can read it, after a sync().

  QUADRIGA_INLINE Group(const TeamMember<Space>& member, char* memory)
      : Base(member, memory), scratch(memory + Base::exchange_bytes) {}

  /// Whether this thread does what only one of the group should.
  QUADRIGA_INLINE bool leads() const { return this->rank() == 0; }

  /// Calls body(i) for each i below `items`, in order on lane i % Width.
  template <int Unroll = 1, class Body>
  QUADRIGA_INLINE void each(int items, const Body& body) const {
    QUADRIGA_UNROLL_BY(Unroll)
    for (int i = this->rank(); i < items; i += Base::threads) body(i);
  }

  /// As each(Width, body), but a GPU has no loop.
  template <class Body>
  QUADRIGA_INLINE void each_lane(const Body& body) const {
    for (int k = 0; k < Width / Base::threads; ++k) body(this->rank() + k);
  }
};

template <class Space, int Width, class Body>
struct RunGroups {
  Body body;
  std::int64_t count;
  int run;
  int bytes_each;

  QUADRIGA_INLINE void operator()(const TeamMember<Space>& member) const {
    char* const memory = Group<Space, Width>::team_scratch(member, member.team_size() * bytes_each);
    const Group<Space, Width> group(member, memory + member.team_rank() * bytes_each);
    const auto place = std::int64_t{member.league_rank()} * member.team_size() + member.team_rank();
    if constexpr (is_gpu<Space>) {
      if (place < count) body(group, place);
    } else {
      for (auto i = place * run; i < min((place + 1) * run, count); ++i) body(group, i);
    }
  }
};

/// Calls body(group, i) for each i below `count`; a warp's groups have consecutive i. Each has
/// `scratch_bytes`, a multiple of 16.
template <int Width, class Space, class Body>
void for_each_group(const char* label, const Space& exec, std::int64_t count, const Body& body,
                    int scratch_bytes = 0, int warps_in_team = 4) {
  if (count <= 0) return;
  const int team_size = is_gpu<Space> ? warps_in_team * warp_size / Width : 1;
  const std::int64_t run = is_gpu<Space> ? 1 : divide_up<std::int64_t>(count, exec.concurrency());
  const int bytes_each = scratch_bytes + Group<Space, Width>::exchange_bytes;
  Kokkos::TeamPolicy<Space> policy(exec, static_cast<int>(divide_up(count, team_size * run)),
                                   team_size, Width);
  if (bytes_each > 0) policy.set_scratch_size(0, Kokkos::PerTeam(team_size * bytes_each + 16));
  Kokkos::parallel_for(
      label, lightweight(policy),
      RunGroups<Space, Width, Body>{body, count, static_cast<int>(run), bytes_each});
}

}  // namespace quadriga::detail
