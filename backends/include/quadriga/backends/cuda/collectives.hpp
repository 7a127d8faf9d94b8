// The collectives as warp intrinsics. Only the device's compiler sees the bodies.
#pragma once

namespace quadriga::detail {

template <int Width>
class Collectives<Kokkos::Cuda, Width> {
 public:
  static constexpr int threads = Width, exchange_bytes = 0;

  /// No team barrier or reduction is used, so the groups may have all of the shared memory. Through
  /// Kokkos' pointer the compiler could not tell that it is shared.
  QUADRIGA_INLINE static char* team_scratch(const TeamMember<Kokkos::Cuda>&, int) {
    KOKKOS_IF_ON_DEVICE(
        (extern __shared__ __align__(16) char group_scratch[]; return group_scratch;))
    KOKKOS_IF_ON_HOST((return nullptr;))
  }

  QUADRIGA_INLINE Collectives(const TeamMember<Kokkos::Cuda>&, void*) {
    KOKKOS_IF_ON_DEVICE((rank_ = static_cast<int>(threadIdx.x % Width);))
  }

  QUADRIGA_INLINE int rank() const { return rank_; }

  QUADRIGA_INLINE void sync() const { KOKKOS_IF_ON_DEVICE((__syncwarp();)) }

  QUADRIGA_INLINE float minimum(float own) const {
    for (int bit = 1; bit < Width; bit *= 2) own = fminf(own, shuffle<float>({{own}}, bit)[0]);
    return own;
  }

  QUADRIGA_INLINE std::uint32_t sum(std::uint32_t own) const {
    for (int bit = 1; bit < Width; bit *= 2) own += shuffle<std::uint32_t>({{own}}, bit)[0];
    return own;
  }

  QUADRIGA_INLINE std::uint32_t vote(std::uint32_t own_bits) const {
    KOKKOS_IF_ON_DEVICE((if (Width == warp_size) return __ballot_sync(~0U, own_bits != 0);))
    return sum(own_bits);
  }

  template <class T>
  QUADRIGA_INLINE LaneValues<T, 1> shuffle(LaneValues<T, 1> own, [[maybe_unused]] int bits) const {
    KOKKOS_IF_ON_DEVICE((own[0] = __shfl_xor_sync(~0U, own[0], bits);))
    return own;
  }

 private:
  int rank_ = 0;
};

}  // namespace quadriga::detail
