#pragma once

#include "scene.hpp"

namespace quadriga::detail::depth {

/// Says of each pixel of the canvas whether it is filled, and seen through a gap of a nearer
/// surface.
template <class Space>
void mark_occluded(const Space& exec, const Scene& scene, const Optics& optics,
                   OcclusionFilter filter, Span<bool> is_occluded, Workspace<Space>& workspace);

}  // namespace quadriga::detail::depth
