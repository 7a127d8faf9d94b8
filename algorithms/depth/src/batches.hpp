// The points of a source in batches that share a pose, as one camera sees them.
#pragma once

#include <quadriga/detail/launch.hpp>
#include <quadriga/detail/scratch.hpp>

#include "projection.hpp"

namespace quadriga::detail::depth {

struct Batch {
  Index first;  ///< A row of the points.
  Index size;
  Index scan;
};

/// A camera, and each scan's pose in it. Both are in the space's memory.
struct PosedCamera {
  const Optics* optics;
  Span<const ScanPose> poses;
};

/// The batches to draw: all those of the scans, or the chunks of a map that `list` names.
struct Batches {
  Index rows_per_scan;
  Index per_scan;
  Index bound;  ///< On their number.
  const Index* list = nullptr;
  const Index* listed = nullptr;

  explicit Batches(const PointSource& source) {
    const std::int64_t scans = max<std::int64_t>(source.scans.size, 1);
    rows_per_scan = static_cast<Index>(source.points.extent[0] / scans);
    per_scan = static_cast<Index>(divide_up<std::int64_t>(rows_per_scan, batch_size));
    bound = static_cast<Index>(per_scan * scans);
  }

  QUADRIGA_INLINE Index count() const { return list ? *listed : bound; }

  QUADRIGA_INLINE Batch at(Index k, Span<const ScanPose> poses) const {
    if (list) k = list[k];
    const Index scan = poses.size == 1 ? 0 : k / per_scan;
    const Index offset = (k - scan * per_scan) * batch_size;
    return {scan * rows_per_scan + offset, min(batch_size, poses[scan].floats.size - offset), scan};
  }
};

struct PoseScans {
  Optics optics;
  Affine camera_from_world;
  Span<const Scan> scans;
  Scan whole;  ///< If there are none.
  bool has_doubles;
  Optics* copied_optics;
  Span<ScanPose> poses;

  QUADRIGA_INLINE void operator()(Index k) const {
    if (k == 0) *copied_optics = optics;
    poses[k] = pose_scan(optics, camera_from_world, scans.size > 0 ? scans[k] : whole, has_doubles);
  }
};

template <class Space>
PosedCamera pose_scans(const Space& exec, const PointSource& source, const Optics& optics,
                       const Viewpoint& viewpoint, Scratch<Space>& scratch) {
  const Position& origin = source.origin;
  const Scan whole{{{{1, 0, 0, origin[0]}, {0, 1, 0, origin[1]}, {0, 0, 1, origin[2]}}},
                   static_cast<Index>(source.points.extent[0])};
  const PoseScans stage{optics,
                        viewpoint.camera_from_world.matrix,
                        source.scans,
                        whole,
                        !source.points.holds<float>(),
                        take<Optics>(scratch, 1).data,
                        take<ScanPose>(scratch, max<std::int64_t>(source.scans.size, 1))};
  for_each("quadriga::depth::pose_scans", exec, stage.poses.size, stage);
  return {stage.copied_optics, stage.poses};
}

}  // namespace quadriga::detail::depth
