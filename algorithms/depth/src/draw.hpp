// Projects points and keeps the nearest in each pixel, in the shape that suits the processor.
#pragma once

#include "painter.hpp"

namespace quadriga::detail::depth {

/// The targets must be clear or hold earlier batches. Several must have the model of `optics`, and
/// floats as their points.
template <class Space, class Word>
void draw(const Space& exec, const Painter& painter, const Optics& optics,
          Span<const Target<Word>> targets, ThreadImages choice, Workspace<Space>& workspace);

/// The same for a map, whose chunks have these boxes.
template <class Space, class Word>
void draw_map(const Space& exec, Painter painter, const Optics& optics, const Target<Word>& target,
              Span<const Bounds<3>> boxes, Workspace<Space>& workspace);

/// For one thread and any source but a map: straight into the images, which have no border.
void draw_into_images(const Painter& painter, const PosedCamera& camera, Span<float> depths,
                      Span<Index> indices);

}  // namespace quadriga::detail::depth
