// Many short sums of doubles, each added in one order on every backend: 32 interleaved partial
// sums, then a binary tree. A warp adds them side by side.
#pragma once

#include <quadriga/backends/math.hpp>
#include <quadriga/backends/spaces.hpp>

namespace quadriga::detail {

template <class Sums>
struct OrderedSums {
  static constexpr int stripes = 32;
  Sums sums;

  QUADRIGA_INLINE void operator()(std::int64_t i) const {
#ifdef __CUDA_ARCH__
    const auto terms = sums(static_cast<int>(i / stripes));
    const int stripe = static_cast<int>(i % stripes);
    double sum = 0;
#pragma unroll 4
    for (int term = stripe; term < terms.count; term += stripes) sum += terms(term);
    for (int half = stripes / 2; half > 0; half /= 2)
      sum += __shfl_down_sync(0xffffffff, sum, half);
    if (stripe == 0) terms.finish(sum);
#else
    const auto terms = sums(static_cast<int>(i));
    double partial[stripes] = {};
    for (int term = 0; term < terms.count; ++term) partial[term & (stripes - 1)] += terms(term);
    for (int half = stripes / 2; half > 0; half /= 2) {
      for (int stripe = 0; stripe < half; ++stripe) partial[stripe] += partial[stripe + half];
    }
    terms.finish(partial[0]);
#endif
  }
};

/// For each i below `count`, takes terms = sums(i), adds terms(0) to terms(terms.count - 1) and
/// calls terms.finish(sum).
template <class Space, class Sums>
void for_each_ordered_sum(const char* label, const Space& exec, std::int64_t count,
                          const Sums& sums) {
  if (count <= 0) return;
  using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
  const Policy policy(exec, 0, is_gpu<Space> ? count * OrderedSums<Sums>::stripes : count);
  Kokkos::parallel_for(label,
                       Kokkos::Experimental::require(
                           policy, Kokkos::Experimental::WorkItemProperty::HintLightWeight),
                       OrderedSums<Sums>{sums});
}

}  // namespace quadriga::detail
