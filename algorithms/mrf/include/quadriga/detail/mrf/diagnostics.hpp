#pragma once

#include <cstddef>
#include <quadriga/detail/mrf/terms.hpp>

namespace quadriga::detail::mrf {

/// Draw i of a chain is trace[i * stride + chain]. An energy that never changes counts as mixed if
/// it `may_be_flat`; otherwise it could be a frozen chain's, and nothing can be told.
Diagnostics diagnose(const double* trace, int draws, int chains, std::size_t stride,
                     bool may_be_flat = false);

/// Sites that ignore each other cannot freeze. With marginals, frozen chains show in their labels.
inline bool may_be_flat(const Scales& scales, const SampleOptions& options) {
  return !scales.coupled || options.marginals;
}

}  // namespace quadriga::detail::mrf
