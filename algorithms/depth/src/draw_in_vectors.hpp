// Drawing with a few fast threads, each of which takes whole batches in three loops: project all
// points, find the few that may win, and write those. The first two run in vectors.
#pragma once

#include <quadriga/backends/gathers.hpp>

#include "painter.hpp"

namespace quadriga::detail::depth {

constexpr Index doubtful = -2;  ///< In place of a pixel that floats cannot tell.

struct ProjectedBatch {
  Index pixels[batch_size];
  float depths[batch_size];
};

/// Returns whether any point is not dropped. Strides that the compiler knows let it use vectors; 0
/// stands for one that it does not.
template <int RowStride, int ColumnStride>
bool project_batch(const Optics& optics, const Strided<const float, 2>& points, Batch batch,
                   ProjectedBatch& QUADRIGA_RESTRICT projected) {
  const std::int64_t down = RowStride ? RowStride : points.stride[0];
  const std::int64_t across = ColumnStride ? ColumnStride : points.stride[1];
  const float* const first = &points(batch.first, 0);
  const FloatPose pose = batch.pose->floats;
  Index all = dropped;
  for (std::int64_t k = 0; k < batch.size; ++k) {
    const float* const point = first + k * down;
    // Not const: GCC 12 would then keep it in memory, and not vectorise the loop.
    auto [fragment, is_inside, is_doubtful] =
        project_in_floats(optics, pose, point[0], point[across], point[2 * across]);
    static_assert(doubtful == dropped - 1);
    projected.pixels[k] =
        (fragment.pixel | (static_cast<Index>(is_inside) - 1)) - static_cast<Index>(is_doubtful);
    projected.depths[k] = fragment.depth;
    all &= projected.pixels[k];
  }
  return all != dropped;
}

template <class Space, class Word>
void draw_batch_in_floats(const Painter<Word>& painter, Batch batch) {
  const auto points = painter.points.template as<const float>();
  const bool is_packed = points.stride[1] == 1;
  const auto project = is_packed && points.stride[0] == 3   ? project_batch<3, 1>
                       : is_packed && points.stride[0] == 4 ? project_batch<4, 1>
                       : points.stride[0] == 1              ? project_batch<1, 0>
                                                            : project_batch<0, 0>;
  ProjectedBatch projected;
  if (!project(painter.optics, points, batch, projected)) return;

  for (Index k = batch.size; k % gather_width != 0; ++k) {
    projected.pixels[k] = dropped;
    projected.depths[k] = 0;
  }

  // Without writes between them, many cache misses overlap. The next batch is on its way meanwhile.
  const std::int64_t down = points.stride[0];
  const float* const ahead =
      points.data +
      min(batch.first + std::int64_t{batch_size}, points.extent[0] - batch.size) * down;
  std::uint64_t candidates[batch_size / 64] = {};
  for (std::int64_t k = 0; k < batch.size; k += gather_width) {
    prefetch(ahead + k * down);
    prefetch(ahead + min<std::int64_t>(k + gather_width / 2, batch.size - 1) * down);
    const unsigned bits = test_gathered(painter.buffer.words.data, projected.pixels + k,
                                        projected.depths + k, doubtful);
    candidates[k / 64] |= std::uint64_t{bits} << k % 64;
  }
  for (Index word = 0; word < batch_size / 64; ++word) {
    for (std::uint64_t rest = candidates[word]; rest != 0; rest &= rest - 1) {
      const Index k = 64 * word + lowest_bit(rest), row = batch.first + k;
      Index pixel = projected.pixels[k];
      if (pixel == doubtful)
        pixel = settle_pixel(painter.optics, *batch.pose, point_at(painter.points, row));
      painter.template draw_fragment<Space>({pixel, projected.depths[k]}, row);
    }
  }
}

/// Thread `worker` of `workers` takes runs of batches in turn: long enough to stream, short enough
/// that all threads meet the parts of a cloud that are in view.
template <class Space, class Word>
void draw_share(const Painter<Word> painter, Index worker, Index workers) {
  const Index count = painter.batches.count(), run = clamp(count / (8 * workers), 1, 256);
  for (Index start = worker * run; start < count; start += workers * run) {
    for (Index k = start; k < min(start + run, count); ++k) {
      const Batch batch = painter.batches[k];
      if (batch.size > 0 && painter.in_floats) {
        draw_batch_in_floats<Space>(painter, batch);
        continue;
      }
      for (Index i = 0; i < batch.size; ++i)
        painter.template draw_point<Space>(*batch.pose, batch.first + i);
    }
  }
}

}  // namespace quadriga::detail::depth
