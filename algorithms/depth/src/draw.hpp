// Projects batches of points and keeps the nearest in each pixel.
#pragma once

#include <algorithm>
#include <quadriga/backends/gathers.hpp>
#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/one_thread.hpp>

#include "z_buffer.hpp"

namespace quadriga::detail::depth {

struct Batch {
  Index first;  ///< A row of the points.
  Index size;
  const ScanPose* pose;
};

/// The batches to draw: all those of the scans, or the chunks of a map that `list` names.
struct Batches {
  Span<const ScanPose> poses;
  Index rows_per_scan;
  Index per_scan;
  Index bound;  ///< On their number.
  const Index* list = nullptr;
  const Index* listed = nullptr;

  QUADRIGA_INLINE Index count() const { return list ? *listed : bound; }

  QUADRIGA_INLINE Batch operator[](Index k) const {
    if (list) k = list[k];
    const Index scan = poses.size == 1 ? 0 : k / per_scan;
    const Index offset = (k - scan * per_scan) * batch_size;
    return {scan * rows_per_scan + offset, min(batch_size, poses[scan].floats.size - offset),
            &poses[scan]};
  }
};

template <class Word>
struct Painter {
  using Buffer = ZBuffer<Word>;

  PointArray points;
  Span<const Index> indices;
  Optics optics;
  Batches batches;
  Buffer buffer;

  QUADRIGA_INLINE Word word_of(float depth, Index row) const {
    return Buffer::pack(depth, Buffer::has_index && indices.data ? indices[row] : row);
  }

  /// Nothing beats a `seen` of 0. A map's index is read only for a point that may win.
  template <class Space>
  QUADRIGA_INLINE void offer(Fragment fragment, Index row, Word seen) const {
    if (Buffer::pack(fragment.depth, 0) >= seen) return;
    buffer.template offer<Space>(fragment.pixel, word_of(fragment.depth, row), seen);
  }

  /// Any camera and any option, in double.
  template <class Space>
  QUADRIGA_INLINE void draw_point(const ScanPose& pose, Index row) const {
    const Fragment fragment = project_in_doubles(optics, pose, point_at(points, row));
    if (fragment.pixel == dropped) return;
    if (optics.splat_scale == 0)
      return offer<Space>(fragment, row, buffer.template peek<Space>(fragment.pixel));
    const Canvas& canvas = optics.canvas;
    const Word word = word_of(fragment.depth, row);
    const Index radius = optics.splat_radius(fragment.depth);
    const Index y = fragment.pixel / canvas.width, x = fragment.pixel % canvas.width;
    for (Index v = max(y - radius, 0); v <= min(y + radius, canvas.height - 1); ++v) {
      for (Index u = max(x - radius, 0); u <= min(x + radius, canvas.width - 1); ++u) {
        const Index pixel = v * canvas.width + u;
        buffer.template offer<Space>(pixel, word, buffer.template peek<Space>(pixel));
      }
    }
  }
};

/// A GPU gives each batch to this many threads.
constexpr Index lanes = 64;

constexpr Index points_per_lane = batch_size / lanes;

/// A full batch of packed rows is read at constant offsets from one address.
template <int RowStride>
QUADRIGA_INLINE void load_packed(const float* first, float (&xyz)[points_per_lane][3]) {
  QUADRIGA_UNROLL
  for (Index k = 0; k < 3 * points_per_lane; ++k)
    xyz[k / 3][k % 3] = streamed_load(first + (k / 3 * lanes * RowStride + k % 3));
}

/// Each step is taken for all of a thread's points before the next, so that their loads overlap.
template <class Space, class Word>
QUADRIGA_INLINE void draw_lane_in_floats(const Painter<Word>& painter, Batch batch, Index lane) {
  const Strided<const float, 2>& points = painter.points.narrow;
  const Index first = batch.first + lane;
  float xyz[points_per_lane][3];
  const std::int64_t packed_stride =
      batch.size == batch_size && points.stride[1] == 1 ? points.stride[0] : 0;
  if (packed_stride == 3) {
    load_packed<3>(points.data + 3 * std::int64_t{first}, xyz);
  } else if (packed_stride == 4) {
    load_packed<4>(points.data + 4 * std::int64_t{first}, xyz);
  } else {
    QUADRIGA_UNROLL
    for (Index k = 0; k < 3 * points_per_lane; ++k) {
      const Index offset = k / 3 * lanes;
      xyz[k / 3][k % 3] =
          lane + offset < batch.size ? points(first + offset, k % 3) : static_cast<float>(infinity);
    }
  }

  const FloatPose pose = batch.pose->floats;
  Fragment fragments[points_per_lane];
  Word seen[points_per_lane];
  unsigned doubts = 0;
  QUADRIGA_UNROLL
  for (Index k = 0; k < points_per_lane; ++k) {
    const Estimate estimate =
        project_in_floats(painter.optics, pose, xyz[k][0], xyz[k][1], xyz[k][2]);
    fragments[k] = estimate.fragment;
    seen[k] = estimate.is_inside ? painter.buffer.template peek<Space>(fragments[k].pixel) : 0;
    if (estimate.is_doubtful) doubts |= 1U << k;
  }
  QUADRIGA_UNROLL
  for (Index k = 0; k < points_per_lane; ++k)
    painter.template offer<Space>(fragments[k], first + k * lanes, seen[k]);

  for (; doubts != 0; doubts &= doubts - 1) {
    const Index doubt = lowest_bit(doubts), row = first + doubt * lanes;
    Fragment fragment{
        settle_pixel(painter.optics, *batch.pose, {points(row, 0), points(row, 1), points(row, 2)}),
        0};
    QUADRIGA_UNROLL
    for (Index k = 0; k < points_per_lane; ++k)
      fragment.depth = k == doubt ? fragments[k].depth : fragment.depth;
    if (fragment.pixel != dropped)
      painter.template offer<Space>(fragment, row,
                                    painter.buffer.template peek<Space>(fragment.pixel));
  }
}

constexpr Index doubtful = -2;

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
  const Strided<const float, 2>& points = painter.points.narrow;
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

  // Find the few points that may win first, so that many cache misses overlap. The next batch is on
  // its way meanwhile.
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
      if (pixel != dropped)
        painter.template offer<Space>({pixel, projected.depths[k]}, row,
                                      painter.buffer.template peek<Space>(pixel));
    }
  }
}

/// Thread `worker` of `workers` takes runs of batches in turn: long enough to stream, short enough
/// that all threads meet the parts of a cloud that are in view.
template <class Space, class Word>
void draw_share(const Painter<Word> painter, bool in_floats, Index worker, Index workers) {
  const Index count = painter.batches.count(), run = clamp(count / (8 * workers), 1, 256);
  for (Index start = worker * run; start < count; start += workers * run) {
    for (Index k = start; k < min(start + run, count); ++k) {
      const Batch batch = painter.batches[k];
      if (batch.size > 0 && in_floats) {
        draw_batch_in_floats<Space>(painter, batch);
        continue;
      }
      for (Index i = 0; i < batch.size; ++i)
        painter.template draw_point<Space>(*batch.pose, batch.first + i);
    }
  }
}

template <class Space, class Word, bool InFloats>
struct DrawLanes {
  Painter<Word> painter;
  Index workers;

  QUADRIGA_INLINE void operator()(Index thread) const {
    const auto lane = static_cast<Index>(static_cast<unsigned>(thread) % lanes);
    const Index count = painter.batches.count();
    for (auto k = static_cast<Index>(static_cast<unsigned>(thread) / lanes); k < count;
         k += workers) {
      const Batch batch = painter.batches[k];
      if constexpr (InFloats) {
        if (batch.size > 0) draw_lane_in_floats<Space>(painter, batch, lane);
      } else {
        for (Index i = lane; i < batch.size; i += lanes)
          painter.template draw_point<Space>(*batch.pose, batch.first + i);
      }
    }
  }
};

template <class Space, class Word>
void draw(const Space& exec, const Painter<Word>& painter, bool in_floats) {
  const char* const label = "quadriga::depth::draw";
  if constexpr (is_gpu<Space>) {
    // Starting a thread is not free: once the device is full, each takes four batches, or as many
    // as a list turns out to have.
    const Index bound = painter.batches.bound;
    const Index workers = max(min(bound, 1 << 14), painter.batches.list ? 0 : divide_up(bound, 4));
    if (in_floats) {
      for_each(label, exec, workers * lanes, DrawLanes<Space, Word, true>{painter, workers});
    } else {
      for_each(label, exec, workers * lanes, DrawLanes<Space, Word, false>{painter, workers});
    }
  } else {
    const Index workers = min<Index>(exec.concurrency(), painter.batches.bound);
    for_each(label, exec, workers,
             [&](Index worker) { draw_share<Space>(painter, in_floats, worker, workers); });
  }
}

/// Each thread draws into an image of its own, without atomics; then they are merged into the
/// first, which is the painter's and must be clear.
template <class Space, class Word>
void draw_apart(const Space& exec, const Painter<Word>& painter, bool in_floats,
                Span<Word> others) {
  const Span<Word> first = painter.buffer.words;
  const auto workers = static_cast<Index>(1 + others.size / first.size);
  for_each("quadriga::depth::draw", exec, workers, [&](Index worker) {
    Painter<Word> own = painter;
    if (worker > 0) {
      own.buffer.words = others.subspan((worker - 1) * first.size, first.size);
      std::fill_n(own.buffer.words.data, first.size, ZBuffer<Word>::empty);
    }
    draw_share<OneThread>(own, in_floats, worker, workers);
  });
  constexpr std::int64_t block = 4096;
  for_each("quadriga::depth::merge", exec, divide_up(first.size, block), [=](Index k) {
    const std::int64_t end = min((k + 1) * block, first.size);
    for (std::int64_t image = 0; image < others.size; image += first.size) {
      for (std::int64_t i = k * block; i < end; ++i) first[i] = min(first[i], others[image + i]);
    }
  });
}

}  // namespace quadriga::detail::depth
