#pragma once

#include <quadriga/depth/images.hpp>

#include "z_buffer.hpp"

namespace quadriga::detail::depth {

/// From the z-buffer to the images. detail::render says what `nearest` is.
template <class Space, class Word>
void finish(const Space& exec, ZBuffer<Word> buffer, const Optics& optics,
            const RenderOptions& options, const DepthImage<Space>& image, NearestDepths* nearest,
            Workspace<Space>& workspace);

}  // namespace quadriga::detail::depth
