#pragma once

#include <functional>

#include "magnitudes.hpp"

namespace quadriga::detail::mrf {

/// Replaces a histogram by that of all processes.
using PoolMagnitudes = std::function<void(Magnitudes&)>;

/// Scales::typical: the step of an ordinary edge, or the unary costs' size if there is hardly any
/// edge. Blocks.
template <class Space>
struct TypicalCost {
  /// This process counts `sites` sites from `first_site` on.
  static float of(const Space&, GridData&, bool weighted, std::int64_t first_site,
                  std::int64_t sites, const PoolMagnitudes& pool = {});
  static float of(const Space&, GraphData&);
};

}  // namespace quadriga::detail::mrf
