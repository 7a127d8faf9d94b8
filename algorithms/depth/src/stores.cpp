// Points that the library keeps: the sliding window and the prepared map.
#include <quadriga/detail/call.hpp>
#include <quadriga/detail/reduce.hpp>
#include <quadriga/detail/sort.hpp>
#include <quadriga/point_sources.hpp>

#include "optics.hpp"

namespace quadriga {
namespace detail::depth {

template <class Space, class View>
void allocate(const Space& exec, View& view, const char* label, std::int64_t rows) {
  view = View(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string(label)), rows);
}

QUADRIGA_INLINE void add_if_finite(Bounds<3>& box, Vector p) {
  if (is_finite(p.x) && is_finite(p.y) && is_finite(p.z)) box.add({p.x, p.y, p.z});
}

template <class Space>
void order_along_curve(const Space& exec, const PointArray& points, Span<Index> order) {
  constexpr int bits = 21;
  const auto bounds = reduce<Bounds<3>>(
      "quadriga::depth::bound_map", exec, order.size,
      KOKKOS_LAMBDA(std::int64_t row, Bounds<3> & box) {
        add_if_finite(box, point_at(points, row));
      });
  Workspace<Space> workspace;
  Scratch scratch(exec, workspace);
  KeyValues<std::uint64_t> pairs{take<std::uint64_t>(scratch, order.size), order};
  auto spare = take_key_values<std::uint64_t>(scratch, order.size);
  for_each(
      "quadriga::depth::key_map", exec, order.size, KOKKOS_LAMBDA(Index row) {
        const Vector p = point_at(points, row);
        pairs.keys[row] = morton_code<bits>(bounds, {p.x, p.y, p.z});
        pairs.values[row] = row;
      });
  sort_pairs(exec, pairs, spare, 0, 3 * bits, workspace);
  copy("quadriga::depth::order_map", exec, order, pairs.values.data);
  fence(exec, "quadriga::depth::order_map");
}

template <class Space>
void fill_map(const Space& exec, const PointArray& points, Span<const Index> order,
              const PointArray& sorted, Span<Bounds<3>> boxes) {
  for_each(
      "quadriga::depth::copy_map", exec, order.size, KOKKOS_LAMBDA(Index row) {
        for (int k = 0; k < 3; ++k) sorted.set_real(points.real(order[row], k), row, k);
      });
  for_each<std::int64_t>(
      "quadriga::depth::box_chunks", exec, boxes.size, KOKKOS_LAMBDA(std::int64_t chunk) {
        Bounds<3> box;
        for (auto row = chunk * batch_size; row < min((chunk + 1) * batch_size, order.size); ++row)
          add_if_finite(box, point_at(sorted, row));
        boxes[chunk] = box;
      });
  fence(exec, "quadriga::depth::box_chunks");
}

}  // namespace detail::depth

template <class Space>
detail::Index detail::push_scan(const Space& exec, const PointArray& points, const Affine& pose,
                                ScanRing ring) {
  const Call call(exec, "quadriga::depth::push");
  depth::check_points("ScanWindow::push", points);
  depth::check_pose("ScanWindow::push", "the pose", pose);
  const std::int64_t room = ring.coordinates.size / 3 / ring.scans.size, slot = ring.next;
  if (points.extent[0] > room)
    fail(past_limit, "ScanWindow::push: the scan has ", points.extent[0],
         " points, but there is room for ", room);
  ring.next = static_cast<Index>((slot + 1) % ring.scans.size);
  ring.filled.scans = ring.scans.subspan(0, max(ring.filled.scans.size, slot + 1));
  ring.filled.points =
      Strided<float, 2>{ring.coordinates.data, {ring.filled.scans.size * room, 3}, {3, 1}};
  const Scan scan{pose, static_cast<Index>(points.extent[0])};
  Scan* const place = &ring.scans[slot];
  const Span<float> target = ring.coordinates.subspan(3 * slot * room, 3 * room);
  for_each(
      "quadriga::depth::push", exec, max(scan.size, 1), KOKKOS_LAMBDA(Index row) {
        if (row == 0) *place = scan;
        if (row == scan.size) return;
        for (int k = 0; k < 3; ++k) target[3 * std::int64_t{row} + k] = points.real<float>(row, k);
      });
  return static_cast<Index>(slot * room);
}

template <class Space>
ScanWindow<Space>::ScanWindow(const Space& exec, std::int64_t scans, std::int64_t points_per_scan) {
  using namespace detail;
  if (scans < 1 || points_per_scan < 1 || points_per_scan > depth::max_points / scans) {
    fail(min(scans, points_per_scan) < 1 ? bad_argument : past_limit, "ScanWindow: asked for ",
         scans, " scans of ", points_per_scan,
         " points, but both must be positive, and their product at most ", depth::max_points);
  }
  depth::allocate(exec, points_, "quadriga::depth::window", scans * points_per_scan);
  depth::allocate(exec, scans_, "quadriga::depth::scans", scans);
}

template <class Space>
void PointMap<Space>::build(const Space& exec, const detail::PointArray& points) {
  using namespace detail;
  const Call call(exec, "quadriga::depth::build_map");
  depth::check_points("PointMap", points);
  const std::int64_t size = points.extent[0];
  if (size == 0) return;
  const auto chunks = static_cast<Index>(divide_up<std::int64_t>(size, depth::batch_size));
  depth::allocate(exec, indices_, "quadriga::depth::map_indices", size);
  depth::order_along_curve(exec, points, as_span(indices_));

  depth::allocate(exec, boxes_, "quadriga::depth::map_boxes", chunks);
  depth::allocate(exec, points_, "quadriga::depth::map", 3 * size * points.type.bytes);
  source_ = {Strided<std::byte, 2>{points_.data(), {size, 3}, {3, 1}},
             {},
             {},
             as_span(boxes_),
             as_span(indices_)};
  source_.points.type = points.type;
  depth::fill_map(exec, points, source_.indices, source_.points, as_span(boxes_));
}

QUADRIGA_COMPILE_FUNCTION(detail::push_scan)
QUADRIGA_COMPILE_CLASS(class ScanWindow)
QUADRIGA_COMPILE_CLASS(class PointMap)

}  // namespace quadriga
