// The stages of a rendering in order: pose the scans, clear, draw, finish.
#include <limits>
#include <quadriga/depth.hpp>
#include <quadriga/detail/call.hpp>

#include "cull.hpp"
#include "finish.hpp"

namespace quadriga::detail {
namespace depth {

void check_points(const char* caller, const PointArray& points) {
  if (points.extent[0] > 0 && points.extent[1] < 3)
    fail(bad_shape, caller, ": points has ", points.extent[1], " columns but needs x, y and z");
  if (points.extent[0] > max_points)
    fail(past_limit, caller, ": ", points.extent[0], " points are more than the limit of ",
         max_points);
}

static void check_options(const RenderOptions& options) {
  constexpr int widest = 255;
  if (!(options.min_depth >= 0 && options.min_depth <= options.max_depth)) {
    fail(bad_argument, "render_depth: min_depth is ", options.min_depth, " and max_depth ",
         options.max_depth, ", but 0 <= min_depth <= max_depth must hold");
  }
  if (options.splat_radius < 0 || options.splat_radius > widest)
    fail(bad_argument, "render_depth: splat_radius is ", options.splat_radius,
         " but must be from 0 to ", widest);
  if (!(options.splat_size >= 0 && is_finite(options.splat_size)))
    fail(bad_argument, "render_depth: splat_size is ", options.splat_size,
         " but must be finite and not negative");
  if (options.splat_size > 0 && options.splat_radius == 0)
    fail(bad_argument, "render_depth: a splat_size needs a splat_radius as its limit");
  const OcclusionFilter filter = options.occlusion_filter.value_or(OcclusionFilter{});
  if (filter.radius < 1 || filter.radius > widest || !(filter.margin >= 0 && filter.margin < 1)) {
    fail(bad_argument, "render_depth: the occlusion filter's radius is ", filter.radius,
         " and its margin ", filter.margin, ", but they must be from 1 to ", widest,
         " and from 0 to below 1");
  }
}

static Optics make_optics(const Camera& camera, const RenderOptions& options) {
  const Index border = options.splat_radius;
  const Canvas canvas{camera.width + 2 * border, camera.height + 2 * border, border};
  const bool is_panorama = field_of(camera) == Field::panorama;
  return {make_lens(camera),
          canvas,
          options.kind == DepthKind::range || is_panorama,
          is_panorama && fabs(2 * pi * camera.fx - camera.width) < 1e-6 &&
              fabs(2 * camera.cx + 1 - camera.width) < 1e-6,
          max(options.min_depth, std::numeric_limits<float>::min()),
          min(options.max_depth, greatest_depth),
          static_cast<float>(options.splat_size * camera.fx / 2),
          {static_cast<float>(camera.cx), static_cast<float>(camera.cy)},
          static_cast<float>(0.5 - 0x1p-24 - min(float_error(camera, canvas), 0.5))};
}

static bool can_use_floats(const Optics& optics, const PointArray& points) {
  return optics.lens.camera.model == CameraModel::pinhole && !optics.is_range &&
         optics.splat_scale == 0 && optics.certainty > 0.45F && points.holds<float>();
}

template <class Space>
Batches pose_scans(const Space& exec, const PointSource& source, const Viewpoint& viewpoint,
                   Scratch<Space>& scratch) {
  const auto rows = static_cast<Index>(source.points.extent[0]);
  const Position& origin = source.origin;
  const Scan whole{{{{1, 0, 0, origin[0]}, {0, 1, 0, origin[1]}, {0, 0, 1, origin[2]}}}, rows};
  check_pose("render_depth", "the cloud's origin", whole.world_from_points);
  const Span<const Scan> scans = source.scans;
  const auto poses = take<ScanPose>(scratch, max<std::int64_t>(scans.size, 1));
  for_each(
      "quadriga::depth::pose_scans", exec, poses.size, KOKKOS_LAMBDA(Index k) {
        poses[k] = pose_scan(viewpoint.camera, viewpoint.camera_from_world.matrix,
                             scans.size > 0 ? scans[k] : whole);
      });
  const auto per_scan = static_cast<Index>(divide_up<std::int64_t>(rows / poses.size, batch_size));
  return {poses, static_cast<Index>(rows / poses.size), per_scan,
          static_cast<Index>(per_scan * poses.size)};
}

template <class Space, class Word>
void filter_occluded(const Space& exec, ZBuffer<Word> buffer, Canvas canvas, OcclusionFilter filter,
                     NearestDepths* nearest, Scratch<Space>& scratch) {
  const auto is_occluded = take<bool>(scratch, canvas.size());
  if (!nearest) return remove_occluded(exec, buffer, buffer, canvas, filter, is_occluded);
  const auto scene = take<std::uint32_t>(scratch, canvas.size());
  if (!nearest->empty()) {
    copy_from_host(exec, scene.data, nearest->data(), scene.size);
    return remove_occluded(exec, buffer, ZBuffer<std::uint32_t>{scene}, canvas, filter,
                           is_occluded);
  }
  for_each(
      "quadriga::depth::nearest", exec, scene.size, KOKKOS_LAMBDA(Index pixel) {
        scene[pixel] = static_cast<std::uint32_t>(buffer.words[pixel] >> (8 * sizeof(Word) - 32));
      });
  nearest->resize(scene.size);
  copy_to_host(exec, nearest->data(), scene.data, scene.size);
}

template <class Word, class Space>
void render_into(const Space& exec, const PointSource& source, const Viewpoint& viewpoint,
                 DepthImage<Space>& image, const RenderOptions& options, NearestDepths* nearest,
                 Workspace<Space>& workspace) {
  Scratch scratch(exec, workspace);
  const Optics optics = make_optics(viewpoint.camera, options);
  const Canvas canvas = optics.canvas;
  const ZBuffer<Word> buffer = borrow_clear_buffer<Word>(exec, canvas, scratch);
  const Painter<Word> painter{source.points, source.indices,
                              optics,        pose_scans(exec, source, viewpoint, scratch),
                              buffer,        can_use_floats(optics, source.points)};
  if (source.boxes.size > 0) {
    draw_map(exec, painter, source.boxes, scratch);
  } else {
    draw_cloud(exec, painter, options.thread_images, scratch);
  }
  if (options.occlusion_filter)
    filter_occluded(exec, buffer, canvas, *options.occlusion_filter, nearest, scratch);
  const Unpack<Space, Word> unpack{buffer, canvas,
                                   options.splat_size > 0 ? 0 : options.splat_radius,
                                   as_span(image.depth), as_span(image.index)};
  for_each("quadriga::depth::unpack", exec, unpack.tiles(), unpack);
}

}  // namespace depth

template <class Space>
void render(const Space& exec, const PointSource& source, const Viewpoint& viewpoint,
            DepthImage<Space>& image, const RenderOptions& options, Workspace<Space>& workspace,
            NearestDepths* nearest) {
  using namespace depth;
  const Call call(exec, "quadriga::depth::render");
  const Camera& camera = viewpoint.camera;
  check_points("render_depth", source.points);
  check_camera("render_depth", camera);
  check_pose("render_depth", "camera_from_world", viewpoint.camera_from_world.matrix);
  check_options(options);
  image.storage.require_apart_from("the points of render_depth", source.points);
  image.storage.fit(exec, image.depth, "quadriga::depth::depth", camera.height, camera.width);
  image.index_limit = source.points.extent[0];
  if (options.with_index) {
    image.storage.fit(exec, image.index, "quadriga::depth::index", camera.height, camera.width);
    render_into<std::uint64_t>(exec, source, viewpoint, image, options, nearest, workspace);
  } else {
    image.index = {};
    render_into<std::uint32_t>(exec, source, viewpoint, image, options, nearest, workspace);
  }
}

QUADRIGA_COMPILE_FUNCTION(render)

}  // namespace quadriga::detail
