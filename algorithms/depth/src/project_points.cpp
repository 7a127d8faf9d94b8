// Each point's place in an image. The rendered image says which points are visible.
#include <quadriga/depth/projection.hpp>
#include <quadriga/detail/call.hpp>

#include "batches.hpp"

namespace quadriga::detail {
namespace depth {
namespace {

struct Sighting {
  Projection projection;
  Index pixel;
  bool is_visible;
};

struct Sighter {
  PointSource source;
  PosedCamera camera;
  Span<const float> image;  ///< Empty without an occlusion filter.
  float margin;

  QUADRIGA_INLINE Index index_of(Index row) const {
    return source.indices.data ? source.indices[row] : row;
  }

  QUADRIGA_INLINE Sighting sight(Index row) const {
    const auto rows_per_scan = static_cast<Index>(source.points.extent[0] / camera.poses.size);
    const ScanPose& pose = camera.poses[row / rows_per_scan];
    if (row % rows_per_scan >= pose.floats.size) return {{}, no_point, false};
    const Optics& optics = *camera.optics;
    const Projection found = visit_drawing_model(optics, [&](auto model) {
      return project_in_doubles<decltype(model)>(optics, pose, source.points, row);
    });
    const Index pixel = found.depth > 0 ? optics.pixel_at(found.image) : no_point;
    return {
        found, pixel,
        pixel != no_point && (image.size == 0 ||
                              (image[pixel] > 0 && !(image[pixel] < found.depth * (1 - margin))))};
  }
};

struct WriteSightings {
  Sighter sighter;
  Strided<double, 2> positions;
  Span<Index> pixels;
  Span<float> depths;
  Span<std::uint8_t> is_visible;

  QUADRIGA_INLINE void operator()(Index row) const {
    const Sighting found = sighter.sight(row);
    const Index index = sighter.index_of(row);
    const Planar image = found.projection.image;
    const bool is_dropped = found.projection.depth == 0 || !is_finite(image.x + image.y);
    const double lost = not_a_number();
    positions(index, 0) = is_dropped ? lost : image.x;
    positions(index, 1) = is_dropped ? lost : image.y;
    pixels[index] = found.pixel;
    depths[index] = is_dropped ? 0 : found.projection.depth;
    is_visible[index] = found.is_visible;
  }
};

struct TakeColours {
  Sighter sighter;
  Index view;
  ArrayRef<3> image;
  ArrayRef<2> colours;
  Span<float> pixel_sizes;  ///< By point: in its best view so far.
  Span<Index> views;

  QUADRIGA_INLINE void operator()(Index row) const {
    const Sighting found = sighter.sight(row);
    if (!found.is_visible) return;
    const Index index = sighter.index_of(row);
    const auto rows_per_scan = sighter.source.points.extent[0] / sighter.camera.poses.size;
    const double range = transformed(sighter.camera.poses[row / rows_per_scan].camera_from_points,
                                     point_at(sighter.source.points, row))
                             .length();
    const Coefficients<double>& k = sighter.camera.optics->lens.k;
    const auto size = static_cast<float>(range * (1 + k.xi) / k.fx);
    if (views[index] >= 0 && !(size < pixel_sizes[index])) return;
    views[index] = view;
    pixel_sizes[index] = size;
    const std::int64_t bytes = image.type.bytes;
    const char* const from =
        static_cast<const char*>(image.address(found.pixel / image.extent[1])) +
        found.pixel % image.extent[1] * image.stride[1] * bytes;
    char* const to = static_cast<char*>(colours.data) + index * colours.stride[0] * bytes;
    for (std::int64_t channel = 0; channel < colours.extent[1]; ++channel)
      memcpy(to + channel * colours.stride[1] * bytes, from + channel * image.stride[2] * bytes,
             bytes);
  }
};

RenderOptions rendering_for(const char* caller, const ProjectOptions& options) {
  RenderOptions rendering;
  rendering.kind = options.kind;
  rendering.min_depth = options.min_depth;
  rendering.max_depth = options.max_depth;
  rendering.occlusion_filter = options.occlusion_filter;
  check_options(caller, rendering);
  return rendering;
}

template <class Space>
Sighter make_sighter(const Space& exec, const PointSource& source, const Viewpoint& viewpoint,
                     const RenderOptions& options, DepthImage<Space>& image,
                     Scratch<Space>& scratch) {
  const auto& filter = options.occlusion_filter;
  if (filter) render(exec, source, {&viewpoint, 1}, &image, options, scratch.workspace());
  return {source, pose_scans(exec, source, make_optics(viewpoint, options), viewpoint, scratch),
          filter ? as_span(image.depth) : Span<float>{}, filter ? filter->margin : 0};
}

}  // namespace
}  // namespace depth

template <class Space>
void project_points(const Space& exec, const PointSource& source, const Viewpoint& viewpoint,
                    ProjectedPoints<Space>& result, const ProjectOptions& options,
                    Workspace<Space>& workspace) {
  using namespace depth;
  const Call call(exec, "quadriga::depth::project");
  check_source("project", source);
  check_viewpoint("project", viewpoint);
  const RenderOptions rendering = rendering_for("project", options);
  ResultStorage& storage = result.storage;
  storage.require_apart_from("the points of project", source.points);
  const std::int64_t size = source.points.extent[0];
  storage.fit(exec, result.positions, "quadriga::depth::positions", size);
  storage.fit(exec, result.pixels, "quadriga::depth::pixels", size);
  storage.fit(exec, result.depths, "quadriga::depth::depths", size);
  storage.fit(exec, result.is_visible, "quadriga::depth::is_visible", size);
  Scratch scratch(exec, workspace);
  const Sighter sighter = make_sighter(exec, source, viewpoint, rendering,
                                       storage.keep<DepthImage<Space>>("image"), scratch);
  for_each("quadriga::depth::project", exec, size,
           WriteSightings{sighter, as_output(result.positions), as_span(result.pixels),
                          as_span(result.depths), as_span(result.is_visible)});
}

template <class Space>
void colour_points(const Space& exec, const PointSource& source,
                   const std::vector<Viewpoint>& viewpoints, const std::vector<ArrayRef<3>>& images,
                   const ArrayRef<2>& colours, ColouredPoints<Space>& result,
                   const ProjectOptions& options, Workspace<Space>& workspace) {
  using namespace depth;
  const Call call(exec, "quadriga::depth::colour");
  check_source("colour_points", source);
  const RenderOptions rendering = rendering_for("colour_points", options);
  const std::int64_t size = source.points.extent[0];
  if (images.size() != viewpoints.size() || colours.extent[0] < size)
    fail(bad_shape, "colour_points: there are ", images.size(), " images for ", viewpoints.size(),
         " viewpoints, and ", colours.extent[0], " colours for ", size, " points");
  for (std::size_t k = 0; k < images.size(); ++k) {
    check_viewpoint("colour_points", viewpoints[k]);
    const auto [height, width, channels] = images[k].extent;
    const Camera& camera = viewpoints[k].camera;
    if (height != camera.height || width != camera.width || channels != colours.extent[1])
      fail(bad_shape, "colour_points: image ", k, " is ", height, " x ", width, " x ", channels,
           " but must be ", camera.height, " x ", camera.width, " x ", colours.extent[1]);
    require_disjoint("colour_points: the colours", colours, "an image", images[k]);
  }
  PointArray coordinates = source.points;
  coordinates.extent[1] = min<std::int64_t>(coordinates.extent[1], 3);
  require_disjoint("colour_points: the colours", colours, "the points", coordinates);
  result.storage.require_apart_from("the points or the colours", source.points, colours);
  result.storage.fit(exec, result.views, "quadriga::depth::views", size);
  fill("quadriga::depth::clear_views", exec, as_span(result.views), -1);

  auto& rendered = result.storage.template keep<std::vector<DepthImage<Space>>>("images");
  rendered.resize(images.size());
  Scratch scratch(exec, workspace);
  const auto pixel_sizes = take<float>(scratch, size);
  for (std::size_t k = 0; k < images.size(); ++k) {
    // Views of one size share an image.
    const auto is_alike = [&](const ArrayRef<3>& other) {
      return other.extent[0] == images[k].extent[0] && other.extent[1] == images[k].extent[1];
    };
    DepthImage<Space>& image =
        rendered[std::find_if(images.begin(), images.end(), is_alike) - images.begin()];
    Scratch for_view(exec, workspace);
    const Sighter sighter = make_sighter(exec, source, viewpoints[k], rendering, image, for_view);
    for_each("quadriga::depth::colour", exec, size,
             TakeColours{sighter, static_cast<Index>(k), images[k], colours, pixel_sizes,
                         as_span(result.views)});
  }
}

QUADRIGA_COMPILE_FUNCTION(project_points)
QUADRIGA_COMPILE_FUNCTION(colour_points)

}  // namespace quadriga::detail
