// Drawing with a few fast threads, each of which takes whole batches in three loops: project all
// points, find the few that may win, and write those. The first two run in vectors.
#pragma once

#include <algorithm>
#include <quadriga/backends/gathers.hpp>

#include "painter.hpp"
#include "project_batch.hpp"

namespace quadriga::detail::depth {

template <class Space, class Word>
void draw_batch(const Painter& painter, const Target<Word>& target, Batch batch) {
  const PointArray& points = painter.points;
  ProjectedBatch projected;
  if (!project_batch(target.camera, points, batch, projected)) return;

  for (Index k = batch.size; k % gather_width != 0; ++k) {
    projected.pixels[k] = dropped;
    projected.depths[k] = 0;
  }

  // Without writes between them, many cache misses overlap. The next batch is on its way meanwhile.
  const std::int64_t down = points.stride[0] * points.type.bytes;
  const auto* const ahead = static_cast<const char*>(
      points.address(min(batch.first + std::int64_t{batch_size}, points.extent[0] - batch.size)));
  std::uint64_t candidates[batch_size / 64] = {};
  for (std::int64_t k = 0; k < batch.size; k += gather_width) {
    prefetch(ahead + k * down);
    prefetch(ahead + min<std::int64_t>(k + gather_width / 2, batch.size - 1) * down);
    const unsigned bits = test_gathered(target.buffer.words.data, projected.pixels + k,
                                        projected.depths + k, doubtful);
    candidates[k / 64] |= std::uint64_t{bits} << k % 64;
  }
  for (Index word = 0; word < batch_size / 64; ++word) {
    for (std::uint64_t rest = candidates[word]; rest != 0; rest &= rest - 1) {
      const Index k = 64 * word + lowest_bit(rest), row = batch.first + k;
      const Fragment fragment{projected.pixels[k], projected.depths[k]};
      painter.draw<Space>(
          target.buffer,
          fragment.pixel == doubtful ? settle_point(target.camera, points, batch, row) : fragment,
          row);
    }
  }
}

/// Thread `worker` of `workers` takes runs of batches in turn: long enough to stream, short enough
/// that all threads meet the parts of a cloud that are in view.
template <class Space, class Word>
void draw_share(const Painter painter, const Target<Word> target, Index worker, Index workers) {
  const Index count = painter.batches.count(), run = clamp(count / (8 * workers), 1, 256);
  for (Index start = worker * run; start < count; start += workers * run) {
    for (Index k = start; k < min(start + run, count); ++k)
      draw_batch<Space>(painter, target, painter.batches.at(k, target.camera.poses));
  }
}

}  // namespace quadriga::detail::depth
