// A CPU projects a batch at a time, in vectors.
#pragma once

#include "batches.hpp"

namespace quadriga::detail::depth {

constexpr Index doubtful = -2;  ///< In place of a pixel that floats cannot tell.

struct ProjectedBatch {
  Index pixels[batch_size];
  float depths[batch_size];
};

/// Returns false, and may leave `projected` unwritten, if all points are dropped.
bool project_batch(const PosedCamera& camera, const PointArray& points, Batch batch,
                   ProjectedBatch& projected);

/// For a doubtful point.
Fragment settle_point(const PosedCamera& camera, const PointArray& points, Batch batch, Index row);

}  // namespace quadriga::detail::depth
