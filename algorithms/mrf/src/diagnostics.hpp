#pragma once

#include <cstddef>
#include <quadriga/mrf/options.hpp>

namespace quadriga::detail::mrf {

/// R-hat and the effective sample size of trace[draw * stride + chain].
quadriga::mrf::Diagnostics diagnose(const double* trace, int draws, int chains, std::size_t stride);

}  // namespace quadriga::detail::mrf
