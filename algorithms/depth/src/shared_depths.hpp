// Rendering one share of a cloud, when the occlusion filter must see the other shares too.
#pragma once

#include <quadriga/depth.hpp>
#include <vector>

namespace quadriga::detail::depth {

/// The bits of the nearest depth in each pixel of the canvas, before filtering; all ones if empty.
using NearestDepths = std::vector<std::uint32_t>;

/// As render. An empty `nearest` is filled from this share; a full one, the minimum of all shares',
/// is what the filter judges by.
template <class Space>
void render_share(const Space& exec, const PointSource& source, const Viewpoint& viewpoint,
                  DepthImage<Space>& image, const RenderOptions& options, NearestDepths* nearest,
                  Workspace<Space>& workspace);

}  // namespace quadriga::detail::depth
