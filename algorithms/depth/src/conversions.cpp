// Points out of a depth image, and points out of a skewed scan.
#include <quadriga/depth.hpp>
#include <quadriga/detail/bit_set.hpp>
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/first_fault.hpp>

#include "projection.hpp"

namespace quadriga::detail {
namespace depth {

struct Unprojector {
  ArrayRef<2> image;
  Lens lens;
  bool is_range;
  Affine world_from_camera;

  QUADRIGA_INLINE bool point_in(Index pixel, Vector& point) const {
    const Index row = pixel / lens.camera.width, column = pixel % lens.camera.width;
    const double depth = image.real(row, column);
    Vector direction{};
    if (!(depth > 0 && is_finite(depth)) || !unproject(lens, {1.0 * column, 1.0 * row}, direction))
      return false;
    const double unit = is_range ? direction.length() : direction.z;
    point = transformed(world_from_camera, direction * (depth / unit));
    return unit > 0;
  }

  QUADRIGA_INLINE bool operator()(Index pixel) const {
    Vector point{};
    return point_in(pixel, point);
  }
};

struct Turn {
  Vector axis;
  double angle;
};

/// Through the quaternion, starting from its largest part, so that half turns lose nothing.
static Turn turn_of(const Affine& pose) {
  const auto& m = pose.rows;
  const double products[4][4] = {
      // of x, y, z and w with each other, times four
      {1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0], m[2][1] - m[1][2]},
      {m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1], m[0][2] - m[2][0]},
      {m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2], m[1][0] - m[0][1]},
      {m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1], 1 + m[0][0] + m[1][1] + m[2][2]}};
  int largest = 0;
  for (int k = 1; k < 4; ++k) largest = products[k][k] > products[largest][largest] ? k : largest;
  const double* q = products[largest];
  const Vector axis{q[0], q[1], q[2]};
  if (axis.length() == 0) return {{1, 0, 0}, 0};
  return {axis * ((q[3] < 0 ? -1 : 1) / axis.length()), 2 * angle_of(axis.length(), fabs(q[3]))};
}

static bool is_same_array(const PointArray& a, const PointArray& b) {
  return a.data == b.data && a.type.bytes == b.type.bytes && a.stride[0] == b.stride[0] &&
         a.stride[1] == b.stride[1];
}

/// A sensor's packets straddle the ends of a sweep, but by far less than half of it. Times beyond
/// that are in another unit, or count from another zero.
template <class Space>
void check_times(const Space& exec, const PointArray& points, const ArrayRef<1>& times,
                 const Sweep& sweep) {
  const double margin = (sweep.end_time - sweep.start_time) / 2;
  const double earliest = sweep.start_time - margin, latest = sweep.end_time + margin;
  const FirstFault stray = find_fault(
      "quadriga::depth::check_times", exec, points.extent[0], KOKKOS_LAMBDA(std::int64_t row) {
        if (!(times.real(row) < earliest || times.real(row) > latest)) return false;
        const Vector p = point_at(points, row);
        return is_finite(p.x + p.y + p.z);
      });
  if (!stray) return;
  fail(bad_value(stray.index), "deskew: times[", stray.index, "] is ",
       read_element<double>(exec, times, stray.index), ", far outside the sweep from ",
       sweep.start_time, " to ", sweep.end_time, "; both need the same unit and the same zero");
}

}  // namespace depth

template <class Space>
void unproject(const Space& exec, const ArrayRef<2>& image, const Viewpoint& viewpoint,
               UnprojectedPoints<Space>& result, DepthKind kind, Workspace<Space>& workspace) {
  using namespace depth;
  const Call call(exec, "quadriga::depth::unproject");
  const Camera& camera = viewpoint.camera;
  check_camera("unproject", camera);
  check_pose("unproject", "camera_from_world", viewpoint.camera_from_world.matrix);
  if (image.extent[0] != camera.height || image.extent[1] != camera.width) {
    fail(bad_shape, "unproject: depth has ", image.extent[0], " rows and ", image.extent[1],
         " columns, but the camera has ", camera.height, " and ", camera.width);
  }
  result.storage.require_apart_from("the depth of unproject", image);
  const Unprojector unprojector{image, make_lens(camera),
                                kind == DepthKind::range || field_of(camera) == Field::panorama,
                                inverted(viewpoint.camera_from_world.matrix)};
  Scratch scratch(exec, workspace);
  const BitSet seen = select("quadriga::depth::flag_pixels", exec, camera.width * camera.height,
                             unprojector, scratch);
  const Index count = read_back(exec, seen.size());
  result.storage.fit(exec, result.points, "quadriga::depth::points", count);
  result.storage.fit(exec, result.pixels, "quadriga::depth::pixels", count);
  const auto points = as_output(result.points);
  const Span<Index> pixels = as_span(result.pixels);
  for_each_member(
      "quadriga::depth::unproject", exec, seen, KOKKOS_LAMBDA(Index pixel, Index place) {
        Vector point{};
        unprojector.point_in(pixel, point);
        points(place, 0) = point.x;
        points(place, 1) = point.y;
        points(place, 2) = point.z;
        pixels[place] = pixel;
      });
}

template <class Space>
void deskew(const Space& exec, const PointArray& points, const ArrayRef<1>& times,
            const Sweep& sweep, const PointArray& output) {
  using namespace depth;
  const Call call(exec, "quadriga::depth::deskew");
  check_points("deskew", points);
  check_pose("deskew", "the start pose", sweep.start.matrix);
  check_pose("deskew", "the end pose", sweep.end.matrix);
  const std::int64_t size = points.extent[0];
  if (times.extent[0] != size || output.extent[0] != size || (size > 0 && output.extent[1] < 3)) {
    fail(bad_shape, "deskew: there are ", size, " points, but ", times.extent[0],
         " times and an output of ", output.extent[0], " x ", output.extent[1]);
  }
  const double end_time = sweep.end_time, duration = end_time - sweep.start_time;
  if (!(duration > 0 && is_finite(duration)))
    fail(bad_argument, "deskew: the sweep runs from ", sweep.start_time, " to ", end_time,
         " but must end after it starts");
  PointArray source = points, target = output;
  source.extent[1] = target.extent[1] = 3;
  if (!is_same_array(source, target))
    require_disjoint("deskew: the output", target, "the points", source);
  require_disjoint("deskew: the output", target, "the times", times);
  check_times(exec, points, times, sweep);

  const Affine end_from_start = composed(inverted(sweep.end.matrix), sweep.start.matrix);
  const Turn turn = turn_of(end_from_start);
  const Vector shift = column_of(end_from_start, 3);
  for_each(
      "quadriga::depth::deskew", exec, size, KOKKOS_LAMBDA(Index row) {
        const double remaining = (end_time - times.real(row)) / duration;
        const SineCosine angle = sine_cosine(remaining * turn.angle);
        const Vector p = point_at(points, row);
        const Vector moved = p * angle.cosine + turn.axis.cross(p) * angle.sine +
                             turn.axis * (turn.axis.dot(p) * (1 - angle.cosine)) +
                             shift * remaining;
        // One NaN for all platforms: the ones that arithmetic makes differ in their bits.
        const bool is_lost = !is_finite(moved.x + moved.y + moved.z);
        const auto lost = bit_cast<double>(std::uint64_t{0x7ff8} << 48);
        output.set_real(is_lost ? lost : moved.x, row, 0);
        output.set_real(is_lost ? lost : moved.y, row, 1);
        output.set_real(is_lost ? lost : moved.z, row, 2);
      });
}

QUADRIGA_COMPILE_FUNCTION(unproject)
QUADRIGA_COMPILE_FUNCTION(deskew)

}  // namespace quadriga::detail
