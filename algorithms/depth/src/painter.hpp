// The points to draw, in batches that share a pose, and how one of them enters the z-buffer.
#pragma once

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

/// What a thread needs to draw points into a z-buffer.
template <class Word>
struct Painter {
  using Buffer = ZBuffer<Word>;

  PointArray points;
  Span<const Index> indices;
  Optics optics;
  Batches batches;
  Buffer buffer;
  bool in_floats;  ///< Whether project_in_floats applies.

  QUADRIGA_INLINE Word word_of(float depth, Index row) const {
    return Buffer::pack(depth, Buffer::has_index && indices.data ? indices[row] : row);
  }

  /// Nothing beats a `seen` of 0. A map's index is read only for a point that may win.
  template <class Space>
  QUADRIGA_INLINE void offer(Fragment fragment, Index row, Word seen) const {
    if (Buffer::pack(fragment.depth, 0) >= seen) return;
    buffer.template offer<Space>(fragment.pixel, word_of(fragment.depth, row), seen);
  }

  template <class Space>
  QUADRIGA_INLINE void draw_fragment(Fragment fragment, Index row) const {
    if (fragment.pixel != dropped)
      offer<Space>(fragment, row, buffer.template peek<Space>(fragment.pixel));
  }

  /// Any camera and any option, in double.
  template <class Space>
  QUADRIGA_INLINE void draw_point(const ScanPose& pose, Index row) const {
    const Fragment fragment = project_in_doubles(optics, pose, point_at(points, row));
    if (optics.splat_scale == 0) return draw_fragment<Space>(fragment, row);
    if (fragment.pixel == dropped) return;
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

}  // namespace quadriga::detail::depth
