// What is checked of cells before they are clustered, and what is said of those that prove bad.
#pragma once

#include "patch.hpp"

namespace quadriga::detail::clustering {

/// All cells as one patch, without its arrays. Throws if they do not fit each other or the options.
Patch whole_patch(const CellArrays& cells, const ClusterOptions& options, int rank);

/// Has the patch read values less their pedestal. A cell that the maps or the bin edges lack gets
/// NaN, which the stages report as they do any other.
template <class Space>
void calibrate_cells(const Space& exec, Patch& patch, Scratch<Space>& scratch);

template <class Space>
[[noreturn]] void explain_fault(const Space& exec, const CellArrays& cells, const Tally& tally);

}  // namespace quadriga::detail::clustering
