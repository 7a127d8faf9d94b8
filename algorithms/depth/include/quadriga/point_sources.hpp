// What a depth image can be rendered from, besides a plain View of points.
#pragma once

#include <quadriga/detail/point_source.hpp>
#include <quadriga/detail/result_storage.hpp>
#include <quadriga/error.hpp>
#include <quadriga/workspace.hpp>

namespace quadriga {

/// Points stored relative to an origin, so that floats keep their precision far from the world's.
/// It refers to the View and does not keep it alive.
template <class Space>
class Cloud {
 public:
  template <class Points>
  Cloud(const Space&, const Points& points, const Position& origin = {})
      : source_{detail::as_points<Space>(points), origin, {}, {}, {}} {}

  const detail::PointSource& source() const { return source_; }

 private:
  detail::PointSource source_;
};

/// The latest scans of a moving sensor, kept as floats in its own frame, each with its pose.
template <class Space>
class ScanWindow {
 public:
  /// Room for `scans` scans of up to `points_per_scan` points. Does not block.
  ScanWindow(const Space& exec, std::int64_t scans, std::int64_t points_per_scan);
  ScanWindow(ScanWindow&&) noexcept = default;
  ScanWindow& operator=(ScanWindow&&) noexcept = default;

  /// Copies a scan over the oldest one, if the window is full; no other moves. Returns the index of
  /// its first point in index images, below scans * points_per_scan. Does not block or allocate.
  template <class Points>
  std::int32_t push(const Space& exec, const Points& points, const WorldFromSensor& pose) {
    return push_array(exec, detail::as_points<Space>(points), pose);
  }

  /// The number of scans that it holds.
  std::int32_t size() const { return size_; }

  detail::PointSource source() const;

 private:
  std::int32_t push_array(const Space& exec, const detail::PointArray& points,
                          const WorldFromSensor& pose);

  detail::ResultView<float* [3], Space> points_;
  detail::ResultView<detail::Scan*, Space> scans_;
  std::int32_t size_ = 0;
  std::int32_t next_ = 0;
};

/// A copy of a large cloud, arranged so that rendering skips what the camera cannot see. Its
/// images, indices included, have the same bits as the cloud's.
template <class Space>
class PointMap {
 public:
  /// Sorts the points, for which it borrows 20 bytes each. Blocks.
  template <class Points>
  PointMap(const Space& exec, const Points& points, const Position& origin = {}) : origin_(origin) {
    build(exec, detail::as_points<Space>(points));
  }

  detail::PointSource source() const;

 private:
  void build(const Space& exec, const detail::PointArray& points);

  Position origin_;
  detail::ResultView<float* [3], Space> narrow_points_;  // one of the two is empty
  detail::ResultView<double* [3], Space> wide_points_;
  detail::ResultView<detail::Index*, Space> indices_;
  detail::ResultView<detail::ChunkBox*, Space> boxes_;
};

}  // namespace quadriga
