// Projects points and keeps the nearest in each pixel, in the shape that suits the processor.
#pragma once

#include <algorithm>

#include "draw_in_lanes.hpp"
#include "draw_in_vectors.hpp"

namespace quadriga::detail::depth {

template <class Space, class Word>
void draw(const Space& exec, const Painter<Word>& painter) {
  using Shape = ShapeOf<Space>;
  const char* const label = "quadriga::depth::draw";
  const Index bound = painter.batches.bound;
  if constexpr (Shape::batch_lanes > 1) {
    // A list is most often far shorter than its bound.
    const Index workers = max(min(bound, Shape::busy_batches),
                              painter.batches.list ? 0 : divide_up(bound, Shape::batches_per_lane));
    const Index threads = workers * Shape::batch_lanes;
    if (painter.in_floats)
      return for_each(label, exec, threads, DrawInLanes<Space, Word, true>{painter, workers});
    for_each(label, exec, threads, DrawInLanes<Space, Word, false>{painter, workers});
  } else {
    const Index workers = min<Index>(exec.concurrency(), bound);
    for_each(label, exec, workers,
             [&](Index worker) { draw_share<Space>(painter, worker, workers); });
  }
}

/// Each thread draws into an image of its own, without atomics; then they are merged into the
/// first, which is the painter's and must be clear.
template <class Space, class Word>
void draw_apart(const Space& exec, const Painter<Word>& painter, Span<Word> others) {
  const Span<Word> first = painter.buffer.words;
  const auto workers = static_cast<Index>(1 + others.size / first.size);
  for_each("quadriga::depth::draw", exec, workers, [&](Index worker) {
    Painter<Word> own = painter;
    if (worker > 0) {
      own.buffer.words = others.subspan((worker - 1) * first.size, first.size);
      std::fill_n(own.buffer.words.data, first.size, ZBuffer<Word>::empty);
    }
    draw_share<OneThread>(own, worker, workers);
  });
  constexpr std::int64_t block = 4096;
  for_each("quadriga::depth::merge", exec, divide_up(first.size, block), [=](Index k) {
    const std::int64_t end = min((k + 1) * block, first.size);
    for (std::int64_t image = 0; image < others.size; image += first.size) {
      for (std::int64_t i = k * block; i < end; ++i) first[i] = min(first[i], others[image + i]);
    }
  });
}

/// Draws all batches, into an image for each thread if that was chosen or pays.
template <class Space, class Word>
void draw_cloud(const Space& exec, const Painter<Word>& painter,
                [[maybe_unused]] ThreadImages choice, [[maybe_unused]] Scratch<Space>& scratch) {
  if constexpr (is_concurrent<Space> && ShapeOf<Space>::batch_lanes == 1) {
    const std::int64_t threads = exec.concurrency(), pixels = painter.buffer.words.size;
    const bool pays =
        painter.points.extent[0] > ShapeOf<Space>::points_to_draw_apart * pixels * threads;
    if (choice == ThreadImages::automatic ? pays : choice == ThreadImages::one_each)
      return draw_apart(exec, painter, take<Word>(scratch, (threads - 1) * pixels));
  }
  draw(exec, painter);
}

}  // namespace quadriga::detail::depth
