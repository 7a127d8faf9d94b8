// Drawing with many slow threads: the lanes of a batch each take a few of its points. A lane loads
// all its points, then peeks at all their pixels, and only then writes, so that its loads overlap.
#pragma once

#include "painter.hpp"

namespace quadriga::detail::depth {

template <class Space, class Word, bool InFloats>
struct DrawInLanes {
  static constexpr Index lanes = ShapeOf<Space>::batch_lanes, points_each = batch_size / lanes;
  using Coordinates = float[points_each][3];

  Painter<Word> painter;
  Index workers;  ///< Sets of lanes.

  QUADRIGA_INLINE void operator()(Index thread) const {
    const auto lane = static_cast<Index>(static_cast<unsigned>(thread) % lanes);
    const Index count = painter.batches.count();
    for (auto k = static_cast<Index>(static_cast<unsigned>(thread) / lanes); k < count;
         k += workers) {
      const Batch batch = painter.batches[k];
      if constexpr (InFloats) {
        if (batch.size > 0) draw_in_floats(batch, lane);
      } else {
        for (Index i = lane; i < batch.size; i += lanes)
          painter.template draw_point<Space>(*batch.pose, batch.first + i);
      }
    }
  }

  /// A full batch of packed rows is read at constant offsets from one address.
  template <int RowStride>
  QUADRIGA_INLINE static void load_packed(const float* first, Coordinates& xyz) {
    QUADRIGA_UNROLL
    for (Index k = 0; k < 3 * points_each; ++k)
      xyz[k / 3][k % 3] = streamed_load(first + (k / 3 * lanes * RowStride + k % 3));
  }

  /// Points past the batch's end are put at infinity, where they are dropped.
  QUADRIGA_INLINE void load(Batch batch, Index lane, Coordinates& xyz) const {
    const auto points = painter.points.template as<const float>();
    const std::int64_t first = batch.first + lane;
    const std::int64_t packed_stride =
        batch.size == batch_size && points.stride[1] == 1 ? points.stride[0] : 0;
    if (packed_stride == 3) return load_packed<3>(points.data + 3 * first, xyz);
    if (packed_stride == 4) return load_packed<4>(points.data + 4 * first, xyz);
    QUADRIGA_UNROLL
    for (Index k = 0; k < 3 * points_each; ++k) {
      const Index offset = k / 3 * lanes;
      xyz[k / 3][k % 3] =
          lane + offset < batch.size ? points(first + offset, k % 3) : static_cast<float>(infinity);
    }
  }

  QUADRIGA_INLINE void draw_in_floats(Batch batch, Index lane) const {
    const Index first = batch.first + lane;
    Coordinates xyz;
    load(batch, lane, xyz);

    const FloatPose pose = batch.pose->floats;
    Fragment fragments[points_each];
    Word seen[points_each];
    unsigned doubts = 0;
    QUADRIGA_UNROLL
    for (Index k = 0; k < points_each; ++k) {
      const Estimate estimate =
          project_in_floats(painter.optics, pose, xyz[k][0], xyz[k][1], xyz[k][2]);
      fragments[k] = estimate.fragment;
      seen[k] = estimate.is_inside ? painter.buffer.template peek<Space>(fragments[k].pixel) : 0;
      if (estimate.is_doubtful) doubts |= 1U << k;
    }
    QUADRIGA_UNROLL
    for (Index k = 0; k < points_each; ++k)
      painter.template offer<Space>(fragments[k], first + k * lanes, seen[k]);

    // The rare points near a pixel's edge. To index `fragments` would take it out of the registers.
    const auto points = painter.points.template as<const float>();
    for (; doubts != 0; doubts &= doubts - 1) {
      const Index doubt = lowest_bit(doubts), row = first + doubt * lanes;
      const Vector point{points(row, 0), points(row, 1), points(row, 2)};
      Fragment settled{settle_pixel(painter.optics, *batch.pose, point), 0};
      QUADRIGA_UNROLL
      for (Index k = 0; k < points_each; ++k)
        settled.depth = k == doubt ? fragments[k].depth : settled.depth;
      painter.template draw_fragment<Space>(settled, row);
    }
  }
};

}  // namespace quadriga::detail::depth
