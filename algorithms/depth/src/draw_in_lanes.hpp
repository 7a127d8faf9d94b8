// Drawing with many slow threads: the lanes of a batch each take a few of its points. A lane loads
// all its points, then peeks at all their pixels, and only then writes, so that its loads overlap.
#pragma once

#include "painter.hpp"

namespace quadriga::detail::depth {

/// For up to `Cameras` targets, which have one model.
template <class Space, class Word, class Model, int Cameras>
struct DrawInLanes {
  static constexpr Index lanes = ShapeOf<Space>::batch_lanes, points_each = batch_size / lanes;
  using Coordinates = float[points_each][3];

  Painter painter;
  Index workers;  ///< Sets of lanes.
  int cameras;
  Target<Word> targets[Cameras];

  QUADRIGA_INLINE void operator()(Index thread) const {
    const auto lane = static_cast<Index>(static_cast<unsigned>(thread) % lanes);
    const Index count = painter.batches.count();
    for (auto k = static_cast<Index>(static_cast<unsigned>(thread) / lanes); k < count;
         k += workers) {
      const Batch batch = painter.batches.at(k, targets[0].camera.poses);
      if constexpr (std::is_same_v<Model, AnyModel>) {
        for (Index i = lane; i < batch.size; i += lanes)
          draw_in_doubles(targets[0], batch, batch.first + i);
      } else if (batch.size > 0) {
        Coordinates xyz;
        load(batch, lane, xyz);
        QUADRIGA_NO_UNROLL
        for (int camera = 0; camera < (Cameras == 1 ? 1 : cameras); ++camera)
          draw_in_floats(targets[camera], batch, lane, xyz);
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

  /// Points past the batch's end become NaN, which is dropped. Doubles are left less the one
  /// camera's eye.
  QUADRIGA_INLINE void load(Batch batch, Index lane, Coordinates& xyz) const {
    const auto points = painter.points.template as<const float>();
    const std::int64_t first = batch.first + lane;
    const std::int64_t packed_stride =
        batch.size == batch_size && points.stride[1] == 1 && has_floats() ? points.stride[0] : 0;
    if (packed_stride == 3) return load_packed<3>(points.data + 3 * first, xyz);
    if (packed_stride == 4) return load_packed<4>(points.data + 4 * first, xyz);
    QUADRIGA_UNROLL
    for (Index k = 0; k < points_each; ++k) {
      const std::int64_t row = first + k * lanes;
      Point3<float> p{NAN, NAN, NAN};
      if (lane + k * lanes < batch.size) {
        p = has_floats() ? Point3<float>{points(row, 0), points(row, 1), points(row, 2)}
                         : from_eye(targets[0].camera.poses[batch.scan], painter.points, row);
      }
      xyz[k][0] = p.x, xyz[k][1] = p.y, xyz[k][2] = p.z;
    }
  }

  QUADRIGA_INLINE bool has_floats() const {
    return Cameras > 1 || painter.points.template holds<float>();
  }

  QUADRIGA_INLINE void draw_in_doubles(const Target<Word>& target, Batch batch, Index row) const {
    painter.draw<Space>(
        target.buffer,
        settle<Model>(*target.camera.optics, target.camera.poses[batch.scan], painter.points, row),
        row);
  }

  QUADRIGA_INLINE void draw_in_floats(const Target<Word>& target, Batch batch, Index lane,
                                      const Coordinates& xyz) const {
    const Index first = batch.first + lane;
    const FloatOptics& optics = target.floats;
    FloatPose pose = target.camera.poses[batch.scan].floats;
    if (!has_floats()) pose.eye[0] = pose.eye[1] = pose.eye[2] = 0;
    Fragment fragments[points_each];
    Word seen[points_each] = {};
    unsigned doubts = 0, insides = 0;
    QUADRIGA_UNROLL
    for (Index k = 0; k < points_each; ++k) {
      const Point3<float> p = from_eye(pose, xyz[k][0], xyz[k][1], xyz[k][2]);
      fragments[k] = {};
      // Of a rig's cameras most look elsewhere, and a warp's points are mostly close together.
      if (Cameras > 1 && Model::field == Field::front &&
          fabs(coordinate(pose, 0, p)) >
              optics.widest_view * (coordinate(pose, 2, p) + pose.nearest))
        continue;
      const Estimate estimate =
          project_in_floats<Model>(optics, pose, in_camera(pose, p), optics.is_range);
      fragments[k] = estimate.fragment;
      if (estimate.is_inside) seen[k] = target.buffer.template peek<Space>(fragments[k].pixel);
      insides |= estimate.is_inside;
      if (estimate.is_doubtful) doubts |= 1U << k;
    }
    if (Cameras == 1 || insides != 0) {
      QUADRIGA_UNROLL
      for (Index k = 0; k < points_each; ++k)
        painter.offer<Space>(target.buffer, fragments[k], first + k * lanes, seen[k]);
    }
    for (; doubts != 0; doubts &= doubts - 1)
      draw_in_doubles(target, batch, first + lowest_bit(doubts) * lanes);
  }
};

}  // namespace quadriga::detail::depth
