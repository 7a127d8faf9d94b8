#include "draw.hpp"

#include "draw_in_lanes.hpp"
#include "draw_in_vectors.hpp"

namespace quadriga::detail::depth {

namespace {

constexpr const char* label = "quadriga::depth::draw";

template <class Model, int Cameras, class Space, class Word>
void launch_lanes(const Space& exec, const Painter& painter, Span<const Target<Word>> targets) {
  using Shape = ShapeOf<Space>;
  const Index bound = painter.batches.bound;
  // A list is most often far shorter than its bound.
  const Index workers = max(min(bound, Shape::busy_batches),
                            painter.batches.list ? 0 : divide_up(bound, Shape::batches_per_lane));
  DrawInLanes<Space, Word, Model, Cameras> stage{
      painter, workers, static_cast<int>(targets.size), {}};
  std::copy_n(targets.data, targets.size, stage.targets);
  for_each(label, exec, workers * Shape::batch_lanes, stage);
}

/// Each thread draws into an image of its own, without atomics; then they are merged into the
/// first, which is the target's and must be clear.
template <class Space, class Word>
void draw_apart(const Space& exec, const Painter& painter, const Target<Word>& target,
                Span<Word> others) {
  const Span<Word> first = target.buffer.words;
  const auto workers = static_cast<Index>(1 + others.size / first.size);
  for_each(label, exec, workers, [&](Index worker) {
    Target<Word> own = target;
    if (worker > 0) {
      own.buffer.words = others.subspan((worker - 1) * first.size, first.size);
      std::fill_n(own.buffer.words.data, first.size, ZBuffer<Word>::empty);
    }
    draw_share<OneThread>(painter, own, worker, workers);
  });
  constexpr std::int64_t block = 4096;
  for_each("quadriga::depth::merge", exec, divide_up(first.size, block), [=](Index k) {
    const std::int64_t end = min((k + 1) * block, first.size);
    for (std::int64_t image = 0; image < others.size; image += first.size) {
      for (std::int64_t i = k * block; i < end; ++i) first[i] = min(first[i], others[image + i]);
    }
  });
}

}  // namespace

template <class Space, class Word>
void draw(const Space& exec, const Painter& painter, [[maybe_unused]] const Optics& optics,
          Span<const Target<Word>> targets, [[maybe_unused]] ThreadImages choice,
          [[maybe_unused]] Workspace<Space>& workspace) {
  using Shape = ShapeOf<Space>;
  if constexpr (Shape::batch_lanes > 1) {
    visit_drawing_model(optics, [&](auto model) {
      using Model = decltype(model);
      constexpr int most = std::is_same_v<Model, AnyModel> ? 1 : Shape::cameras_per_pass;
      (targets.size > 1 ? launch_lanes<Model, most, Space, Word>
                        : launch_lanes<Model, 1, Space, Word>)(exec, painter, targets);
    });
  } else {
    const std::int64_t threads = exec.concurrency(), pixels = targets[0].buffer.words.size;
    const bool pays = painter.points.extent[0] > Shape::points_to_draw_apart * pixels * threads;
    if (is_concurrent<Space> &&
        (choice == ThreadImages::automatic ? pays : choice == ThreadImages::one_each)) {
      Scratch scratch(exec, workspace);
      return draw_apart(exec, painter, targets[0], take<Word>(scratch, (threads - 1) * pixels));
    }
    const auto workers = static_cast<Index>(min<std::int64_t>(threads, painter.batches.bound));
    for_each(label, exec, workers,
             [&](Index worker) { draw_share<Space>(painter, targets[0], worker, workers); });
  }
}

// One thread that takes the points in their order needs no z-buffer: less one, the bits of an empty
// pixel's depth are the greatest. With few points, clearing and unpacking that would be most of the
// work.
void draw_into_images(const Painter& painter, const PosedCamera& camera, Span<float> depths,
                      Span<Index> indices) {
  std::fill_n(depths.data, depths.size, 0.0F);
  std::fill_n(indices.data, indices.size, no_point);
  for (Index number = 0; number < painter.batches.bound; ++number) {
    const Batch batch = painter.batches.at(number, camera.poses);
    ProjectedBatch projected;
    if (!project_batch(camera, painter.points, batch, projected)) continue;
    // A scan's points enter and leave the view in long runs, so the branch is foreseen.
    for (Index k = 0; k < batch.size; ++k) {
      Fragment fragment{projected.pixels[k], projected.depths[k]};
      if (fragment.pixel == dropped) continue;
      const Index row = batch.first + k;
      if (QUADRIGA_UNLIKELY(fragment.pixel == doubtful) &&
          (fragment = settle_point(camera, painter.points, batch, row)).pixel == dropped)
        continue;
      const std::uint32_t own = bit_cast<std::uint32_t>(fragment.depth) - 1,
                          seen = bit_cast<std::uint32_t>(depths[fragment.pixel]) - 1;
      depths[fragment.pixel] = bit_cast<float>(min(own, seen) + 1);
      if (indices.size > 0 && own < seen) indices[fragment.pixel] = row;
    }
  }
}

#define QUADRIGA_DRAW(Space, Word) template decltype(draw<Space, Word>) draw<Space, Word>;
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_DRAW, std::uint32_t)
QUADRIGA_FOR_EACH_SPACE(QUADRIGA_DRAW, std::uint64_t)

}  // namespace quadriga::detail::depth
