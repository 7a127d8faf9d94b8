// What the threads of a group do together, in Kokkos' terms: a group is one thread of a team, and
// its threads are that one's vector lanes. A host has a single thread for all lanes.
#pragma once

#include <quadriga/backends/math.hpp>
#include <quadriga/backends/spaces.hpp>

namespace quadriga::detail {

template <class Space>
using TeamMember = typename Kokkos::TeamPolicy<Space>::member_type;

/// A value for each lane, of which a thread holds those of the `Count` lanes that it plays. The
/// index is a lane, or an item that Group::each has given to it.
template <class T, int Count>
struct LaneValues {
  T values[Count] = {};

  QUADRIGA_INLINE T& operator[](int item) { return values[item & (Count - 1)]; }
};

template <class Space, int Width>
class Collectives {
 public:
  static constexpr int threads = is_gpu<Space> ? Width : 1;
  static constexpr int exchange_bytes = 8 * Width;  ///< Of scratch, for shuffles.

  QUADRIGA_INLINE static char* team_scratch(const TeamMember<Space>& member, int bytes) {
    return static_cast<char*>(member.team_scratch(0).get_shmem_aligned(bytes, 16));
  }

  QUADRIGA_INLINE Collectives(const TeamMember<Space>& member, void* exchange)
      : member_(member), exchange_(exchange) {
    Kokkos::parallel_for(all_threads(), [&](int thread) { rank_ = thread; });
  }

  QUADRIGA_INLINE int rank() const { return rank_; }

  /// Waits for the other threads, whose writes this one then sees.
  QUADRIGA_INLINE void sync() const {
    Kokkos::parallel_for(all_threads(), [](int) {});
  }

  /// Each thread passes its own value, and gets the result of all.
  QUADRIGA_INLINE float minimum(float own) const {
    float least = 0;
    Kokkos::parallel_reduce(
        all_threads(), [&](int, float& part) { part = own; }, Kokkos::Min<float>(least));
    return least;
  }
  QUADRIGA_INLINE std::uint32_t sum(std::uint32_t own) const {
    std::uint32_t total = 0;
    Kokkos::parallel_reduce(
        all_threads(), [&](int, std::uint32_t& part) { part += own; }, total);
    return total;
  }

  /// As sum, if each thread sets only the bits of its own lanes.
  QUADRIGA_INLINE std::uint32_t vote(std::uint32_t own_bits) const { return sum(own_bits); }

  /// Gives each lane the value of the lane whose number differs from its own in `bits`.
  template <class T>
  QUADRIGA_INLINE LaneValues<T, Width / threads> shuffle(LaneValues<T, Width / threads> own,
                                                         int bits) const {
    static_assert(sizeof(T) * Width <= exchange_bytes);
    T alone[Width / threads];
    T* const all = threads == 1 ? alone : static_cast<T*>(exchange_);
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(member_, Width),
                         [&](int lane) { all[lane] = own[lane]; });
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(member_, Width),
                         [&](int lane) { own[lane] = all[lane ^ bits]; });
    return own;
  }

 private:
  QUADRIGA_INLINE auto all_threads() const {
    return Kokkos::ThreadVectorRange(member_, int{threads});
  }

  const TeamMember<Space>& member_;
  void* exchange_;
  int rank_ = 0;
};

}  // namespace quadriga::detail

#ifdef QUADRIGA_OVERRIDES_CUDA
#include <quadriga/backends/cuda/collectives.hpp>
#endif
