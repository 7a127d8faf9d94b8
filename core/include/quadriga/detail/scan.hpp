#pragma once

#include <quadriga/detail/span.hpp>
#include <quadriga/workspace.hpp>

namespace quadriga::detail {

/// Replaces each value by the sum of those before it.  A spare entry at the end, whatever it held,
/// becomes the total. Does not block.
template <class Space>
void exclusive_scan(const Space& exec, Span<Index> values, Workspace<Space>& workspace);

}  // namespace quadriga::detail
